import type { Reader } from "../reader.ts"
import { readBom } from "./cyclonedx-document.ts"
import { documentsIn, readDocuments } from "./sbom-wrappers.ts"

export const cyclonedx: Reader = {
  format: "CycloneDX JSON",
  paths: /((^|[/._-])s?bom|\.cdx|cyclonedx)\.json$/i,
  needsMarker: true,
  recognises: ({ json }) => documentsIn(json, "bomFormat").length > 0,
  isForeign: ({ json }) => json !== undefined,
  read: (content) => readDocuments(content, "bomFormat", readBom),
}
