import { maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { Schema } from "effect"
import type { Entry, Reader } from "../reader.ts"
import { type Component, componentEntries } from "./sbom-component.ts"
import { documentsIn } from "./sbom-wrappers.ts"

const Text = maybe(Schema.String)

const decodeComponent = Schema.decodeUnknownSync(
  Schema.Struct({
    type: Text,
    name: Text,
    version: Text,
    purl: Text,
    "bom-ref": Text,
    externalReferences: maybeList(Schema.Struct({ type: Text, url: Text })),
    properties: maybeList(Schema.Struct({ name: Text, value: Schema.optional(Schema.Unknown) })),
    components: maybeList(Schema.Unknown),
  }),
)

const decodeBom = Schema.decodeUnknownSync(
  Schema.Struct({
    bomFormat: Schema.Literal("CycloneDX"),
    metadata: maybe(Schema.Struct({ component: Schema.optional(Schema.Unknown) })),
    components: maybeList(Schema.Unknown),
  }),
)

const readBom = (document: unknown): ReadonlyArray<Entry> => {
  const { metadata, components } = decodeBom(document)
  const root = metadata?.component
  const pending = [...(root ? [root] : []), ...(components ?? [])]
  const found: Array<Component> = []
  for (const raw of pending) {
    const { type, name, version, purl, externalReferences, properties, ...rest } = decodeComponent(raw)
    found.push({
      type,
      name,
      version,
      purl: purl || (rest["bom-ref"]?.startsWith("pkg:") ? rest["bom-ref"] : undefined),
      address: externalReferences?.find((reference) => reference.type === "distribution")?.url,
      isRoot: raw === root,
      isPrivate:
        properties?.some((property) => property.name === "cdx:npm:package:private" && property.value === "true") ===
          true && raw === root,
    })
    for (const nested of rest.components ?? []) pending.push(nested)
  }
  return componentEntries(found)
}

export const cyclonedx: Reader = {
  format: "CycloneDX JSON",
  paths: /((^|[/._-])s?bom|\.cdx|cyclonedx)\.json$/i,
  needsMarker: true,
  recognises: ({ json }) => documentsIn(json, "bomFormat").length > 0,
  isForeign: ({ json }) => json !== undefined,
  read: ({ json }) => documentsIn(json, "bomFormat").flatMap(readBom),
}
