import { applyBaseline } from "@glacis/domain/inventory/baseline"
import { readProjects } from "@glacis/library/inventory/finder/read-projects"
import { Effect, Option } from "effect"
import { conclude, judge } from "../firewall/judge.ts"
import { ownOutputs, planOutputs, writeOutput } from "./outputs.ts"
import { reportWriters } from "./reports.ts"
import type { ScanOptions } from "./scan-flags.ts"

const loadBaselines = Effect.promise(() => import("./chosen-baseline.ts"))

export const scan = Effect.fnUntraced(function* (options: ScanOptions) {
  const startedAt = new Date().toISOString()
  const paths = options.paths.length === 0 ? ["."] : options.paths
  const outputs = yield* planOutputs(options.json ? "json" : options.format, options.output, paths)
  const exclude = [...options.exclude, ...ownOutputs(outputs)]
  const inventory = yield* readProjects(paths, { exclude })
  const files = [...inventory.texts.keys()]
  const baseline =
    Option.isSome(options.baseline) || Option.isSome(options.baselineRef)
      ? yield* (yield* loadBaselines).chosenBaseline(options, { paths, exclude, files })
      : undefined
  const judged = yield* judge({ ...inventory, productionOnly: options.prod }, options)
  const report = baseline === undefined ? judged : { ...judged, ...applyBaseline(judged, baseline) }
  for (const output of outputs) {
    const text = yield* Effect.promise(() =>
      reportWriters[output.format]({ report, options, files, texts: inventory.texts, startedAt }),
    )
    yield* writeOutput(output, text)
  }
  yield* conclude(report, options)
})
