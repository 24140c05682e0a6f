import { normaliseName } from "@glacis/domain/packages/ecosystem"
import { type RangeSpan, spliced, withLinesAt } from "./spans.ts"
import { type TomlString, tomlStrings } from "./toml-strings.ts"

const clause = String.raw`[<>=!~]{1,3}[ \t]*[\w.*+!-]+`
const requirement = new RegExp(
  String.raw`^([ \t]*([a-z\d][\w.-]*)(?:[ \t]*\[[^\]\n]*\])?(?:[ \t]*\([ \t]*|[ \t]*(?=[<>=!~]))?)(${clause}(?:[ \t]*,[ \t]*${clause})*)?(?=[ \t]*(?:[);#\\\r]|--|$))`,
  "gim",
)

const requirementsIn = (text: string, offset: number, role: RangeSpan["role"]): ReadonlyArray<RangeSpan> =>
  Array.from(text.matchAll(requirement), ({ 1: lead = "", 2: name = "", 3: range = "", index }) => {
    const start = offset + index + lead.length
    return { name: normaliseName("PyPI", name), range, start, end: start + range.length, role }
  })

export const requirementsSpans = (text: string): ReadonlyArray<RangeSpan> => requirementsIn(text, 0, "dependency")

const listRoles: ReadonlyArray<readonly [RegExp, RangeSpan["role"]]> = [
  [/^(project (dependencies|optional-dependencies \S+)|dependency-groups \S+|tool uv dev-dependencies)$/, "dependency"],
  [/^tool uv constraint-dependencies$/, "constraint"],
  [/^tool uv override-dependencies$/, "override"],
]

const poetryEntry = /^tool poetry (?:dependencies|dev-dependencies|group \S+ dependencies) (\S+)(?: version)?$/

const spansOf = ({ path, value, start }: TomlString): ReadonlyArray<RangeSpan> => {
  const place = path.join(" ")
  const name = poetryEntry.exec(place)?.[1]
  if (name !== undefined)
    return [{ name: normaliseName("PyPI", name), range: value, start, end: start + value.length, role: "dependency" }]
  const role = listRoles.find(([places]) => places.test(place))?.[1]
  return role ? requirementsIn(value, start, role) : []
}

export const pyprojectSpans = (text: string): ReadonlyArray<RangeSpan> => tomlStrings(text).flatMap(spansOf)

/** The oldest Python that a pyproject.toml supports, if it names one. */
export const oldestPython = (text: string): string | undefined => {
  const range = tomlStrings(text).find(({ path }) =>
    /^(project requires-python|tool poetry dependencies python)$/.test(path.join(" ")),
  )?.value
  return /(?:^|[,|\s])(?:>=|==|~=|\^|~)?\s*(\d+\.\d+(?:\.\d+)?)/.exec(
    range?.replace(/[<!]=?\s*[\d.*]+/g, "") ?? "",
  )?.[1]
}

export const withUvOverride = (text: string, override: string): string => {
  const list = /^[ \t]*(?:(?:tool\.)?uv\.)?override-dependencies[ \t]*=[ \t]*\[(\s*)(\]?)/m.exec(text)
  if (list !== null) {
    const [whole, space = "", closing] = list
    const offset = list.index + whole.indexOf("[") + 1
    return spliced(text, offset, offset, closing ? `"${override}"` : `${space}"${override}",${space ? "" : " "}`)
  }
  const line = `override-dependencies = ["${override}"]`
  const table = /^[ \t]*\[tool\.uv\][^\r\n]*/m.exec(text)
  return table
    ? withLinesAt(text, table.index + table[0].length, [line])
    : withLinesAt(text, text.length, ["", "[tool.uv]", line])
}
