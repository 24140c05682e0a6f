import { Predicate } from "effect"
import { FAILSAFE_SCHEMA, load } from "js-yaml"
import { refuseSwollen } from "../lockfiles/yaml-aliases.ts"
import { tableAt, textAt, textsAt, valueAt } from "./document.ts"
import { inSemverRange, type Manifest, type ManifestKind, run } from "./manifest.ts"

export const pubLockCommand = "dart pub get"

export const pubspecTables = ["dependencies", "dev_dependencies"] as const

export const parsePubspec = (text: string): unknown => refuseSwollen(load(text, { schema: FAILSAFE_SCHEMA }), text)

export const pubRangeOf = (written: unknown): string | undefined => textAt(written) ?? textAt(written, "version")

/** Pub's caret lets `0.0.3` grow to `0.0.4`, which npm's does not. */
const toSemver = (range: string): string => range.replace(/^\^(?=0\.0\.)/, "~")

const read = (text: string): Manifest => {
  const pubspec = parsePubspec(text)
  const declared = pubspecTables.flatMap((table) => tableAt(pubspec, table))
  const isOwn = (written: unknown): boolean =>
    ["sdk", "path"].some((key) => Predicate.isNotUndefined(valueAt(written, key)))
  return {
    name: textAt(pubspec, "name"),
    dependencies: declared.flatMap(([name, written]) =>
      isOwn(written) ? [] : { name, accepts: inSemverRange(toSemver(pubRangeOf(written) ?? "*")) },
    ),
    workspaces: textsAt(pubspec, "workspace"),
    overridden: tableAt(pubspec, "dependency_overrides").map(([name]) => name),
  }
}

export const pubspecYaml: ManifestKind = {
  paths: /(^|\/)pubspec\.yaml$/i,
  ecosystem: "Pub",
  lockedBy: ["pubspec.lock"],
  remedy: run(pubLockCommand),
  read,
}
