import { withDataQuality } from "@glacis/domain/firewall/data-quality"
import { evaluateForDevice, lookForDevice } from "@glacis/domain/firewall/devices/agent"
import { evaluatePackages, maxPackagesPerEvaluation } from "@glacis/domain/firewall/evaluate"
import type { PackageRequest } from "@glacis/domain/firewall/facts"
import { lookAtPackages } from "@glacis/domain/firewall/look"
import { type Evaluation, type Inventory, requestsOf, toScanReport } from "@glacis/domain/firewall/scan"
import { getStatus } from "@glacis/domain/sync/status"
import { Array as Arrays, Clock, Effect, Result } from "effect"
import { type Backend, ServerDown } from "../wiring/port.ts"

const answers = ({ results }: Evaluation, packages: ReadonlyArray<PackageRequest>): boolean =>
  results.length === packages.length &&
  packages.every(({ name, version }, index) => results[index]?.package === name && results[index].version === version)

/** A look installs and ships nothing, so its verdicts leave no trace. */
export type Purpose = "enforce" | "look"

const useCaseFor = ({ server }: Backend, purpose: Purpose) => {
  const onlyLooking = purpose === "look"
  if (server?.enrolled) return onlyLooking ? lookForDevice : evaluateForDevice
  return onlyLooking ? lookAtPackages : evaluatePackages
}

const evaluateBatch = (backend: Backend, batch: ReadonlyArray<PackageRequest>, purpose: Purpose) => {
  const packages = batch.map(({ ecosystem, name, version, target_kind, unpinned }) => ({
    ecosystem,
    name,
    version,
    ...(target_kind && { target_kind }),
    ...(unpinned && { unpinned }),
  }))
  return Effect.filterOrFail(
    backend.call(useCaseFor(backend, purpose), { packages }, { repeatable: true }),
    (evaluation) => answers(evaluation, packages),
    () => new ServerDown({ detail: "The server did not answer for every package that it was asked about" }),
  )
}

/** With `failOpen`, an outage leaves the remaining packages unchecked; verdicts that came before it stand. */
export const evaluateAll = Effect.fnUntraced(function* (
  backend: Backend,
  inventory: Inventory,
  failOpen = false,
  purpose: Purpose = "enforce",
) {
  const status = yield* Effect.cached(Effect.orElseSucceed(backend.call(getStatus, {}), () => undefined))
  const evaluations: Array<Evaluation> = []
  for (const batch of Arrays.chunksOf(requestsOf(inventory), maxPackagesPerEvaluation)) {
    const outcome = yield* Effect.result(evaluateBatch(backend, batch, purpose))
    if (Result.isSuccess(outcome)) {
      const evaluation = outcome.success
      const namesGaps = evaluation.results.every(({ gaps }) => gaps !== undefined)
      evaluations.push(
        namesGaps ? evaluation : withDataQuality(evaluation, yield* status, yield* Clock.currentTimeMillis),
      )
      continue
    }
    if (!failOpen || outcome.failure._tag !== "ServerDown") return yield* outcome.failure
    const outage = outcome.failure.detail
    const skipped = inventory.packages.slice(evaluations.length * maxPackagesPerEvaluation).map(({ name, files }) => ({
      name,
      file: files[0] ?? "",
      reason: outage,
      local: false,
      gap: "no_verdict" as const,
    }))
    return {
      report: toScanReport({ ...inventory, unchecked: [...inventory.unchecked, ...skipped] }, evaluations),
      outage,
    }
  }
  return { report: toScanReport(inventory, evaluations), outage: undefined }
})
