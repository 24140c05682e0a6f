import { maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { normaliseName, repositoryPath } from "@glacis/domain/packages/ecosystem"
import { Schema } from "effect"
import { valueAt } from "../manifests/document.ts"
import { swiftDependenciesIn } from "../manifests/swift.ts"
import { jsonPositions } from "../positions/json-positions.ts"
import { lineAt } from "../positions/position.ts"
import { type Entry, local, notPinned, placed, type Reader, release } from "../reader.ts"

const Pin = Schema.Struct({
  identity: maybe(Schema.String),
  kind: maybe(Schema.String),
  location: maybe(Schema.String),
  repositoryURL: maybe(Schema.String),
  state: Schema.Struct({ version: maybe(Schema.String), branch: maybe(Schema.String), revision: maybe(Schema.String) }),
})

/** Version 1 has its pins inside `object`. */
const Resolved = Schema.Struct({ pins: maybeList(Pin), object: maybe(Schema.Struct({ pins: Schema.Array(Pin) })) })

const idOf = (name: string): string => normaliseName("SwiftURL", name)

const toEntry = ({ identity, kind, location, repositoryURL, state }: typeof Pin.Type): Entry => {
  const address = location || repositoryURL
  if (kind === "registry" || !address) {
    const reason = "comes from a package registry, and advisories name Swift packages by their repository"
    return { kind: "unchecked", name: identity ?? "a pin", reason, gap: "no_feed" }
  }
  if (/^(file:|[./~])/.test(address)) return local(identity ?? address)
  const name = repositoryPath(address)
  return state.version
    ? release("SwiftURL", name, state.version)
    : notPinned("SwiftURL", name, state.branch ?? state.revision ?? "")
}

export const packageResolved: Reader = {
  format: "Package.resolved",
  paths: /(^|\/)Package\.resolved$/i,
  recognises: ({ json }) => Array.isArray(valueAt(json, "pins") ?? valueAt(json, "object", "pins")),
  needsMarker: true,
  companions: () => ["Package.swift"],
  read: ({ json, text, companion }) => {
    const { pins, object } = Schema.decodeUnknownSync(Resolved)(json)
    const positions = pins ? jsonPositions(text) : jsonPositions(text).at("object")
    const manifest = companion("Package.swift")
    // The file has no edges, so it does not tell what only the tests need.
    const dependencies = swiftDependenciesIn(manifest ?? "").map((asked) => ({
      ...asked,
      id: idOf(asked.name),
      dev: null,
    }))
    const project: Entry = { kind: "project", name: "", manifest: "Package.swift", node: { dependencies } }
    return [
      ...(manifest === undefined ? [] : [project]),
      ...(pins ?? object?.pins ?? []).flatMap((pin, index) => {
        const entry = toEntry(pin)
        const line =
          lineAt(positions, "pins", index, pin.location ? "location" : "repositoryURL") ??
          lineAt(positions, "pins", index)
        const id = "name" in entry ? idOf(entry.name) : undefined
        return placed({ id, line, direct: manifest === undefined ? undefined : false }, entry)
      }),
    ]
  },
}
