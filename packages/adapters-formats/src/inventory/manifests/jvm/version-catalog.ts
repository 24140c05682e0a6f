import { parse } from "smol-toml"
import { lineAt } from "../../positions/position.ts"
import { tomlPositions } from "../../positions/toml-positions.ts"
import { type Entry, notPinned, placed, release, unreadable } from "../../reader.ts"
import { tableAt, textAt, valueAt } from "../document.ts"
import type { CatalogEntry, Manifest } from "../manifest.ts"
import { lockWithGradle, wanting } from "./gradle.ts"
import { atLeast, strictly } from "./jvm-versions.ts"

interface Library {
  readonly alias: string
  readonly name: string | undefined
  readonly strict: string | undefined
  readonly required: string | undefined
  readonly preferred: string | undefined
}

const librariesIn = (toml: unknown): ReadonlyArray<Library> =>
  tableAt(toml, "libraries").map(([alias, written]) => {
    const module =
      textAt(written) ??
      textAt(written, "module") ??
      `${textAt(written, "group") ?? ""}:${textAt(written, "name") ?? ""}`
    const [, name, inline] = /^([^:]+:[^:]+)(?::([^:@]+))?/.exec(module) ?? []
    const reference = textAt(written, "version", "ref")
    const version = reference === undefined ? valueAt(written, "version") : valueAt(toml, "versions", reference)
    return {
      alias,
      name,
      strict: textAt(version, "strictly"),
      required: inline ?? textAt(version) ?? textAt(version, "require"),
      preferred: textAt(version, "prefer"),
    }
  })

const toCatalogEntries = ({ alias, name, strict, required }: Library): ReadonlyArray<CatalogEntry> =>
  name === undefined
    ? []
    : [
        {
          name,
          catalogKey: `libs.${alias.replace(/[-_]/g, ".")}`,
          ...wanting(strict || required, strict ? strictly : atLeast),
        },
      ]

const isDynamic = (version: string): boolean => /^[[(\]]|\+$|^latest\./.test(version)

const toEntry = ({ alias, name, strict, required, preferred }: Library): Entry => {
  if (name === undefined) return unreadable(alias, "is a library without a group or a name")
  // `[1,2)!!1.5` is short for a strict range and a preferred version.
  const wishes = [strict, required, preferred].flatMap((each) => each?.split("!!") ?? []).filter(Boolean)
  const [first] = wishes
  const exact = wishes.find((each) => !isDynamic(each))
  const entry = exact === undefined && first ? notPinned("Maven", name, first) : release("Maven", name, exact)
  return entry.kind === "unchecked" ? { ...entry, remedy: lockWithGradle } : entry
}

const rest: Entry = {
  kind: "unchecked",
  name: "indirect dependencies and plugins",
  reason:
    "are unknown: a version catalogue names only what the build asks for itself, in versions that Gradle may raise",
  gap: "unread_dependencies",
  remedy: lockWithGradle,
}

export const readVersionCatalog = (text: string): Manifest => {
  const libraries = librariesIn(parse(text))
  const positions = tomlPositions(text)
  const entries = libraries.flatMap((library) =>
    placed({ line: lineAt(positions, "libraries", library.alias), direct: true }, toEntry(library)),
  )
  return {
    dependencies: [],
    catalog: libraries.flatMap(toCatalogEntries),
    isShared: true,
    ...(entries.length > 0 && { listing: { format: "libs.versions.toml", text, entries: [...entries, rest] } }),
  }
}
