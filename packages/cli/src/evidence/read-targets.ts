import { createHash } from "node:crypto"
import { existsSync } from "node:fs"
import { mayDeclareDependencies } from "@glacis/adapters-formats/inventory/manifests/kinds"
import { toEvidenceSubject } from "@glacis/domain/evidence/report"
import { readProjects } from "@glacis/library/inventory/finder/read-projects"
import { withOwnRegistries } from "@glacis/library/inventory/own-registries"
import { Effect } from "effect"

const commandLine = "(command line)"

const sha256 = (content: string | Uint8Array): string => createHash("sha256").update(content).digest("hex")

const opensAsPurl = (target: string): boolean => /^\s*pkg:/i.test(target)

/** Beside purls, a word that names no file is a mistyped purl, and is reported as one. */
const purlsAmong = (targets: ReadonlyArray<string>): ReadonlyArray<string> =>
  targets.some(opensAsPurl)
    ? targets.filter((target) => opensAsPurl(target) || !(existsSync(target) || mayDeclareDependencies(target)))
    : []

export const readTargets = Effect.fnUntraced(function* (
  targets: ReadonlyArray<string>,
  exclude: ReadonlyArray<string>,
) {
  const typed = purlsAmong(targets)
  // The hash is of the very bytes that are parsed, so a file that changes meanwhile cannot make it lie.
  const hashes = new Map<string, string>()
  const inventory = yield* readProjects(
    targets.filter((target) => !typed.includes(target)),
    { exclude, onRead: (path, bytes) => hashes.set(path, sha256(bytes)) },
  )
  const inputs = [
    ...(typed.length === 0 ? [] : [{ name: commandLine, sha256: sha256(`${typed.join("\n")}\n`) }]),
    ...[...hashes].flatMap(([name, hash]) => (inventory.texts.has(name) ? [{ name, sha256: hash }] : [])),
  ]
  const named = typed.map((purl) => ({ purl, file: commandLine }))
  const { packages } = yield* withOwnRegistries(inventory, process.env)
  return toEvidenceSubject(inputs, { ...inventory, packages }, named)
})
