import type { RangeSpan } from "./spans.ts"
import { tomlStrings } from "./toml-strings.ts"

const entry = /^((workspace\n|target\n.+\n)?(?:dev[-_]|build[-_])?dependencies\n(.+))(?:\n(version|package))?$/

export const cargoSpans = (text: string): ReadonlyArray<RangeSpan> => {
  const fields = tomlStrings(text).flatMap(({ path, value, start }) => {
    const [, id, section, key, field = "version"] = entry.exec(path.join("\n")) ?? []
    return key === undefined ? [] : [{ id, key, field, value, start, isShared: section === "workspace\n" }]
  })
  const renamed = new Map(fields.flatMap(({ id, field, value }) => (field === "package" ? [[id, value]] : [])))
  return fields
    .filter(({ field }) => field === "version")
    .map(({ id, key, value, start, isShared }) => ({
      name: renamed.get(id) ?? key,
      range: value,
      start,
      end: start + value.length,
      role: isShared ? "shared" : "dependency",
    }))
}
