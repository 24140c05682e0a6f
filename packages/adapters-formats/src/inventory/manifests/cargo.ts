import { parse } from "smol-toml"
import { tableAt, textAt, valueAt } from "./document.ts"
import { type Dependency, inSemverRange, type ManifestKind, run } from "./manifest.ts"

export const cargoLockCommand = "cargo update --workspace"

const tablesOf = (owner: unknown) =>
  tableAt(owner).flatMap(([key, table]) => (/^((dev|build)[-_])?dependencies$/.test(key) ? tableAt(table) : []))

const toDependencies = ([key, written]: readonly [string, unknown]): ReadonlyArray<Dependency> => {
  if (valueAt(written, "path") !== undefined) return []
  if (valueAt(written, "workspace") === true) return [{ name: key, catalogKey: key }]
  // A bare version is a caret range.
  const range = (textAt(written) ?? textAt(written, "version") ?? "*")
    .replace(/^(?=\d[^*]*$)/, "^")
    .replaceAll(",", " ")
  return [{ name: textAt(written, "package") ?? key, accepts: inSemverRange(range) }]
}

export const cargoToml: ManifestKind = {
  paths: /(^|\/)Cargo\.toml$/i,
  ecosystem: "crates.io",
  lockedBy: ["Cargo.lock"],
  remedy: run("cargo generate-lockfile"),
  read: (text) => {
    const toml = parse(text)
    const owners = [toml, ...tableAt(toml, "target").map(([, target]) => target)]
    return {
      name: textAt(toml, "package", "name"),
      dependencies: owners.flatMap(tablesOf).flatMap(toDependencies),
      catalog: tableAt(toml, "workspace", "dependencies").map(([key, written]) => ({
        name: textAt(written, "package") ?? key,
        ...toDependencies([key, written])[0],
        catalogKey: key,
      })),
    }
  },
}
