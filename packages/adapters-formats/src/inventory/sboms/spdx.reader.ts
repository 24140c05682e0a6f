import { lineAt } from "../positions/position.ts"
import type { Reader } from "../reader.ts"
import { documentsIn, readDocuments } from "./sbom-wrappers.ts"
import { readSpdx } from "./spdx-document.ts"

export const spdx: Reader = {
  format: "SPDX JSON",
  paths: /(^|[/._-])spdx\.json$/i,
  needsMarker: true,
  recognises: ({ json }) => documentsIn(json, "spdxVersion").length > 0,
  isForeign: ({ json }) => json !== undefined,
  read: (content) =>
    readDocuments(content, "spdxVersion", (document, positions) =>
      readSpdx(document, (rank) => lineAt(positions, "packages", rank, "name") ?? lineAt(positions, "packages", rank)),
    ),
}
