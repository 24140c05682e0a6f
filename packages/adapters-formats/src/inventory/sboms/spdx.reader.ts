import { maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { Schema } from "effect"
import type { Entry, Reader } from "../reader.ts"
import { componentEntries } from "./sbom-component.ts"
import { documentsIn } from "./sbom-wrappers.ts"

const Text = maybe(Schema.String)

const Package = Schema.Struct({
  SPDXID: Text,
  name: Text,
  versionInfo: Text,
  primaryPackagePurpose: Text,
  downloadLocation: Text,
  externalRefs: maybeList(Schema.Struct({ referenceLocator: Text })),
})

const decodeDocument = Schema.decodeUnknownSync(
  Schema.Struct({
    spdxVersion: Schema.String,
    documentDescribes: maybeList(Schema.String),
    packages: maybeList(Package),
    relationships: maybeList(Schema.Struct({ spdxElementId: Text, relationshipType: Text, relatedSpdxElement: Text })),
  }),
)

const readDocument = (document: unknown): ReadonlyArray<Entry> => {
  const { documentDescribes, packages, relationships } = decodeDocument(document)
  const described = new Set<unknown>(documentDescribes)
  for (const { spdxElementId, relationshipType, relatedSpdxElement } of relationships ?? []) {
    if (relationshipType === "DESCRIBES") described.add(relatedSpdxElement)
    if (relationshipType === "DESCRIBED_BY") described.add(spdxElementId)
  }
  return componentEntries(
    (packages ?? []).map((one) => ({
      name: one.name,
      version: one.versionInfo,
      purl: one.externalRefs?.find(({ referenceLocator }) => /^\s*pkg:/i.test(referenceLocator ?? ""))
        ?.referenceLocator,
      type: one.primaryPackagePurpose,
      address: one.downloadLocation,
      isRoot: !!one.SPDXID && described.has(one.SPDXID),
    })),
  )
}

export const spdx: Reader = {
  format: "SPDX JSON",
  paths: /(^|[/._-])spdx\.json$/i,
  needsMarker: true,
  recognises: ({ json }) => documentsIn(json, "spdxVersion").length > 0,
  isForeign: ({ json }) => json !== undefined,
  read: ({ json }) => documentsIn(json, "spdxVersion").flatMap(readDocument),
}
