import { maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { Schema } from "effect"
import { listAt, textAt } from "../manifests/document.ts"
import type { Entry } from "../reader.ts"
import { componentEntries, type Relation } from "./sbom-component.ts"

const Text = maybe(Schema.String)

const Package = Schema.Struct({
  SPDXID: Text,
  name: Text,
  versionInfo: Text,
  primaryPackagePurpose: Text,
  downloadLocation: Text,
  externalRefs: maybeList(Schema.Struct({ referenceLocator: Text })),
  checksums: Schema.optional(Schema.Unknown),
  licenseDeclared: Schema.optional(Schema.Unknown),
  licenseConcluded: Schema.optional(Schema.Unknown),
})

const decodeDocument = Schema.decodeUnknownSync(
  Schema.Struct({
    spdxVersion: Schema.String,
    documentDescribes: maybeList(Schema.String),
    packages: maybeList(Package),
    relationships: maybeList(Schema.Struct({ spdxElementId: Text, relationshipType: Text, relatedSpdxElement: Text })),
  }),
)

const forward = /^(DEPENDS_ON|HAS_PREREQUISITE|STATIC_LINK|DYNAMIC_LINK)$/
const backward = /^((\w+_)?DEPENDENCY_OF|PREREQUISITE_FOR|(DEV|TEST)_TOOL_OF)$/

const relationsIn = (relationships: ReturnType<typeof decodeDocument>["relationships"]): ReadonlyArray<Relation> => {
  const relations = (relationships ?? []).flatMap(({ spdxElementId: a, relationshipType, relatedSpdxElement: b }) => {
    const type = relationshipType ?? ""
    if (!a || !b || !(forward.test(type) || backward.test(type))) return []
    const dev = /^(DEV|TEST)_/.test(type) ? true : /^RUNTIME_|_LINK$/.test(type) ? false : undefined
    return forward.test(type) ? { from: a, to: b, dev } : { from: b, to: a, dev }
  })
  // A generator that marks what is for development leaves the rest unmarked.
  return relations.some(({ dev }) => dev) ? relations.map((each) => ({ ...each, dev: each.dev ?? false })) : relations
}

const licensesOf = ({ licenseConcluded, licenseDeclared }: typeof Package.Type): ReadonlyArray<string> =>
  [licenseConcluded, licenseDeclared]
    .flatMap((license) => textAt(license) ?? [])
    .filter((license) => !/^(NOASSERTION|NONE|)$/.test(license))
    .slice(0, 1)

const digestsOf = ({ checksums }: typeof Package.Type): ReadonlyArray<string> =>
  listAt(checksums).flatMap((checksum) => {
    const [algorithm, hex] = [textAt(checksum, "algorithm"), textAt(checksum, "checksumValue")]
    return algorithm && hex ? `${algorithm.toLowerCase()}:${hex}` : []
  })

/** Reads a document in the shape that it has in JSON. `lineOf` takes a package's index. */
export const readSpdx = (document: unknown, lineOf: (rank: number) => number | undefined): ReadonlyArray<Entry> => {
  const { documentDescribes, packages, relationships } = decodeDocument(document)
  const described = new Set<unknown>(documentDescribes)
  for (const { spdxElementId, relationshipType, relatedSpdxElement } of relationships ?? []) {
    if (relationshipType === "DESCRIBES") described.add(relatedSpdxElement)
    if (relationshipType === "DESCRIBED_BY") described.add(spdxElementId)
  }
  return componentEntries(
    (packages ?? []).map((one, rank) => ({
      name: one.name,
      version: one.versionInfo,
      purl: one.externalRefs?.find(({ referenceLocator }) => /^\s*pkg:/i.test(referenceLocator ?? ""))
        ?.referenceLocator,
      type: one.primaryPackagePurpose,
      address: one.downloadLocation,
      isRoot: !!one.SPDXID && described.has(one.SPDXID),
      node: { id: one.SPDXID ?? undefined, line: lineOf(rank), digests: digestsOf(one), licenses: licensesOf(one) },
    })),
    relationsIn(relationships),
  )
}
