import { Effect } from "effect"
import type { ScanResult } from "../../inventory/scan.ts"
import { clearFile } from "../proxy/apply-verdicts.ts"
import type { Enforcement } from "../proxy/enforcement.ts"
import { PackageIndexes } from "../proxy/package-index.ts"
import type { Incident } from "../proxy/wording.ts"
import { findHome, type IndexesFor } from "./homes.ts"

/**
 * A server never asks a registry that a client names, so it may lack a date that this machine can get. Such a release
 * is judged again as its download would be. Gives the refusals, or undefined if any release cannot be judged that way.
 */
export const judgeWithOwnFacts = Effect.fnUntraced(function* (
  enforcement: Enforcement,
  results: ReadonlyArray<ScanResult>,
  indexesFor: IndexesFor,
) {
  const incidents: Array<Incident> = []
  const listening: Enforcement = { ...enforcement, onIncident: (incident) => incidents.push(incident) }
  const judgeOne = Effect.fnUntraced(function* ({ ecosystem, package: name, version }: ScanResult) {
    const home = yield* findHome({ ecosystem, name }, indexesFor)
    if (home === undefined) return false
    return yield* Effect.gen(function* () {
      const { files } = yield* home.indexes.open(home.key)
      const releaseFile = files.find((each) => each.version === version)
      if (releaseFile !== undefined) yield* clearFile(listening, home.key, releaseFile.file, "look")
      return releaseFile !== undefined
    }).pipe(
      Effect.provideService(PackageIndexes, home.indexes),
      Effect.orElseSucceed(() => false),
    )
  })
  const judged = yield* Effect.forEach(results, judgeOne, { concurrency: 16 })
  return judged.every(Boolean) ? incidents.filter(({ kind }) => kind === "refused") : undefined
})
