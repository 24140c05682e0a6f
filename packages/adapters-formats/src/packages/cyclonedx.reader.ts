import { maybe, maybeList } from "@glacis/domain/lenient"
import { Predicate, Schema } from "effect"
import type { Entry, Reader } from "./reader.ts"
import { componentEntry } from "./sbom-component.ts"

const Text = maybe(Schema.String)

const decodeComponent = Schema.decodeUnknownSync(
  Schema.Struct({ name: Text, version: Text, purl: Text, components: maybeList(Schema.Unknown) }),
)

const decodeBom = Schema.decodeUnknownSync(
  Schema.Struct({
    bomFormat: Schema.Literal("CycloneDX"),
    metadata: maybe(Schema.Struct({ component: maybe(Schema.Struct({ components: maybeList(Schema.Unknown) })) })),
    components: maybeList(Schema.Unknown),
  }),
)

function* read({ json }: { readonly json: unknown }): Generator<Entry> {
  const { metadata, components } = decodeBom(json)
  const pending = [...(components ?? []), ...(metadata?.component?.components ?? [])]
  for (const raw of pending) {
    const component = decodeComponent(raw)
    yield componentEntry(component.name, component.version, component.purl)
    for (const nested of component.components ?? []) pending.push(nested)
  }
}

export const cyclonedx: Reader = {
  format: "CycloneDX JSON",
  paths: /((^|[/._-])s?bom|\.cdx|cyclonedx)\.json$/i,
  recognises: ({ json }) => Predicate.hasProperty(json, "bomFormat"),
  read,
}
