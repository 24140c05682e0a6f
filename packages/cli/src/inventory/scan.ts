import { toCycloneDx } from "@glacis/adapters-formats/inventory/reports/cyclonedx-report"
import { toJsonReport } from "@glacis/adapters-formats/inventory/reports/json-report"
import { readBaseline } from "@glacis/adapters-formats/inventory/reports/read-baseline"
import { toSarif } from "@glacis/adapters-formats/inventory/reports/sarif"
import { applyBaseline } from "@glacis/domain/inventory/baseline"
import { readProjects } from "@glacis/library/inventory/finder/read-projects"
import { readBytes } from "@glacis/library/inventory/read-files"
import { version } from "@glacis/library/version"
import { Effect, Option } from "effect"
import { conclude, judge } from "../firewall/judge.ts"
import { print, printJson } from "../terminal/output.ts"
import type { ScanOptions } from "./scan-flags.ts"
import { scanTable } from "./scan-table.ts"

export const scan = Effect.fnUntraced(function* (options: ScanOptions) {
  const inventory = yield* readProjects(options.paths.length === 0 ? ["."] : options.paths, options)
  const path = Option.getOrUndefined(options.baseline)
  const baseline = path === undefined ? undefined : yield* readBaseline({ path, bytes: yield* readBytes(path) })
  const judged = yield* judge({ ...inventory, productionOnly: options.prod }, options)
  const report = baseline === undefined ? judged : { ...judged, ...applyBaseline(judged, baseline) }
  const render = {
    table: () => print(scanTable(report, inventory.texts.size, { all: options.all })),
    json: () => printJson(toJsonReport(report)),
    sarif: () => printJson(toSarif(report, inventory.texts, version)),
    cyclonedx: () => printJson(toCycloneDx(report, version, new Date().toISOString())),
  }
  yield* render[options.json ? "json" : options.format]()
  yield* conclude(report, options)
})
