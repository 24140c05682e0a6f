import { maybe, maybeList } from "@glacis/domain/lenient"
import { Predicate, Schema } from "effect"
import type { Reader } from "./reader.ts"
import { componentEntry } from "./sbom-component.ts"

const Package = Schema.Struct({
  name: maybe(Schema.String),
  versionInfo: maybe(Schema.String),
  externalRefs: maybeList(Schema.Struct({ referenceType: Schema.String, referenceLocator: Schema.String })),
})

const decodeDocument = Schema.decodeUnknownSync(
  Schema.Struct({ spdxVersion: Schema.String, packages: maybeList(Package) }),
)

export const spdx: Reader = {
  format: "SPDX JSON",
  paths: /(^|[/._-])spdx\.json$/i,
  recognises: ({ json }) => Predicate.hasProperty(json, "spdxVersion"),
  read: ({ json }) =>
    (decodeDocument(json).packages ?? []).map(({ name, versionInfo, externalRefs }) => {
      const purl = externalRefs?.find(({ referenceType }) => /purl$/i.test(referenceType))?.referenceLocator
      return componentEntry(name, versionInfo, purl)
    }),
}
