import { posix } from "node:path"
import type { DocumentContext } from "@glacis/adapters-formats/inventory/reports/report-context"
import { exitCodeOf, type ScanReport } from "@glacis/domain/inventory/scan"
import { absolute } from "@glacis/library/inventory/finder/exclusions"
import { repositoryPaths } from "@glacis/library/inventory/git/repository-paths"
import { version } from "@glacis/library/version"
import { jsonText } from "../terminal/output.ts"
import type { Format } from "./formats.ts"
import type { ScanOptions } from "./scan-flags.ts"

export interface FinishedScan {
  readonly report: ScanReport
  readonly options: ScanOptions
  readonly files: ReadonlyArray<string>
  readonly texts: ReadonlyMap<string, string>
  readonly startedAt: string
}

const contextOf = ({ files, startedAt, options: { paths } }: FinishedScan): DocumentContext => {
  const [scanned = "."] = paths.length === 1 ? paths : []
  return {
    toolVersion: version,
    files,
    pathOf: repositoryPaths(process.env),
    product: posix.basename(absolute(files.includes(scanned) ? posix.dirname(scanned) : scanned)) || "product",
    startedAt,
    endedAt: new Date().toISOString(),
  }
}

/** Each writer is loaded when it is asked for, so that a scan pays for none of the others. */
export const reportWriters: Readonly<Record<Format, (scan: FinishedScan) => Promise<string>>> = {
  table: async ({ report, files, options }) => {
    const { scanTable } = await import("./scan-table.ts")
    return scanTable(report, files.length, { all: options.all })
  },
  json: async ({ report }) => {
    const { toJsonReport } = await import("@glacis/adapters-formats/inventory/reports/json-report")
    return jsonText(toJsonReport(report))
  },
  markdown: async (scan) => {
    const { toMarkdown } = await import("@glacis/adapters-formats/inventory/reports/markdown-report")
    return toMarkdown(scan.report, contextOf(scan), exitCodeOf(scan.report, scan.options))
  },
  sarif: async (scan) => {
    const { toSarif } = await import("@glacis/adapters-formats/inventory/reports/sarif")
    return jsonText(toSarif(scan.report, scan.texts, version, contextOf(scan)))
  },
  gitlab: async (scan) => {
    const { toGitLabReport } = await import("@glacis/adapters-formats/inventory/reports/gitlab-report")
    return jsonText(toGitLabReport(scan.report, contextOf(scan)))
  },
  cyclonedx: async (scan) => {
    const { toCycloneDx } = await import("@glacis/adapters-formats/inventory/reports/cyclonedx/cyclonedx-report")
    const context = contextOf(scan)
    return jsonText(toCycloneDx(scan.report, version, context.endedAt, context))
  },
}
