import { parse } from "smol-toml"
import { tableAt, textAt, valueAt } from "./document.ts"
import { type Accepts, type Dependency, inSemverRange, type ManifestKind, run } from "./manifest.ts"

export const cargoLockCommand = "cargo update --workspace"

/** The keys that lead to each table of dependencies. */
export const dependencyTablesIn = (toml: unknown): ReadonlyArray<ReadonlyArray<string>> =>
  [[], ...tableAt(toml, "target").map(([target]) => ["target", target])].flatMap((owner) =>
    tableAt(toml, ...owner).flatMap(([key]) => (/^((dev|build)[-_])?dependencies$/.test(key) ? [[...owner, key]] : [])),
  )

/** A bare version is a caret range. */
export const acceptsCrate = (range = "*"): Accepts =>
  inSemverRange(range.replace(/^(?=\d[^*]*$)/, "^").replaceAll(",", " "))

const toDependencies = ([key, written]: readonly [string, unknown]): ReadonlyArray<Dependency> => {
  if (valueAt(written, "path") !== undefined) return []
  if (valueAt(written, "workspace") === true) return [{ name: key, catalogKey: key }]
  const range = textAt(written) ?? textAt(written, "version")
  return [{ name: textAt(written, "package") ?? key, accepts: acceptsCrate(range) }]
}

export const cargoToml: ManifestKind = {
  paths: /(^|\/)Cargo\.toml$/i,
  ecosystem: "crates.io",
  lockedBy: ["Cargo.lock"],
  remedy: run("cargo generate-lockfile"),
  read: (text) => {
    const toml = parse(text)
    return {
      name: textAt(toml, "package", "name"),
      dependencies: dependencyTablesIn(toml)
        .flatMap((keys) => tableAt(toml, ...keys))
        .flatMap(toDependencies),
      catalog: tableAt(toml, "workspace", "dependencies").map(([key, written]) => ({
        name: textAt(written, "package") ?? key,
        ...toDependencies([key, written])[0],
        catalogKey: key,
      })),
    }
  },
}
