// `glacis/formats`. What is exported here stays exported: add with care.

export { type InputFile, takeInventory } from "@glacis/adapters-formats/inventory/inventory"
export { looksLikeLockfile, UnreadableFile } from "@glacis/adapters-formats/inventory/read-lockfile"
export { toCycloneDx } from "@glacis/adapters-formats/inventory/reports/cyclonedx/cyclonedx-report"
export { toGitLabReport } from "@glacis/adapters-formats/inventory/reports/gitlab-report"
export { toJsonReport } from "@glacis/adapters-formats/inventory/reports/json-report"
export { toMarkdown } from "@glacis/adapters-formats/inventory/reports/markdown-report"
export type { DocumentContext, ReportContext } from "@glacis/adapters-formats/inventory/reports/report-context"
export { toSarif } from "@glacis/adapters-formats/inventory/reports/sarif"
