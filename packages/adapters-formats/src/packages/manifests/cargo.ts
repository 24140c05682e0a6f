import { parse } from "smol-toml"
import { type Dependency, inSemverRange, type ManifestKind, run, tableAt, textAt, valueAt } from "./manifest.ts"

export const cargoLockCommand = "cargo update --workspace"

const tablesOf = (owner: unknown) =>
  tableAt(owner).flatMap(([key, table]) => (/^((dev|build)[-_])?dependencies$/.test(key) ? tableAt(table) : []))

const toDependencies = ([key, written]: readonly [string, unknown]): ReadonlyArray<Dependency> => {
  if (valueAt(written, "path") !== undefined) return []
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
    const inherited = tableAt(toml, "workspace", "dependencies")
    return {
      name: textAt(toml, "package", "name"),
      dependencies: owners.flatMap(tablesOf).flatMap(toDependencies),
      // Members ask for these by a name that no lockfile has.
      overridden: inherited.flatMap(([key, written]) => (textAt(written, "package") === undefined ? [] : [key])),
    }
  },
}
