import { awaitFacts, fetchFacts } from "@glacis/domain/firewall/await-facts"
import { evaluateForDevice, lookForDevice } from "@glacis/domain/firewall/endpoint/agent"
import { evaluatePackages, maxPackagesPerEvaluation } from "@glacis/domain/firewall/evaluate"
import { lookAtPackages } from "@glacis/domain/firewall/look"
import { withDataQuality } from "@glacis/domain/inventory/data-quality"
import type { Inventory } from "@glacis/domain/inventory/inventory"
import { type Evaluation, requestsOf, toScanReport } from "@glacis/domain/inventory/scan"
import type { Environment } from "@glacis/domain/kernel/environment"
import type { PackageRequest } from "@glacis/domain/policy/facts/facts"
import { getStatus } from "@glacis/domain/surfaces/sync/get-status"
import { Array as Arrays, Clock, Effect, Result } from "effect"
import { type Backend, ServerDown } from "../backend/backend.ts"
import { withOwnRegistries } from "./own-registries.ts"

const answers = ({ results }: Evaluation, packages: ReadonlyArray<PackageRequest>): boolean =>
  results.length === packages.length &&
  packages.every(({ name, version }, index) => results[index]?.package === name && results[index].version === version)

/** A look installs and ships nothing, so its verdicts leave no trace. */
export type Purpose = "enforce" | "look"

export interface JudgeOptions {
  /** Where the user's own registries are named. */
  readonly environment: Environment
  /** An outage leaves the remaining packages unchecked; verdicts that came before it stand. */
  readonly failOpen?: boolean
  readonly purpose?: Purpose
  /** Told while the registries are asked for their facts. */
  readonly onProgress?: (done: number, total: number) => void
}

const useCaseFor = ({ server }: Backend, purpose: Purpose) => {
  const onlyLooking = purpose === "look"
  if (server?.enrolled) return onlyLooking ? lookForDevice : evaluateForDevice
  return onlyLooking ? lookAtPackages : evaluatePackages
}

const toInput = (batch: ReadonlyArray<PackageRequest>) =>
  batch.map(({ ecosystem, name, version, target_kind, unpinned, registry }) => ({
    ecosystem,
    name,
    version,
    ...(target_kind && { target_kind }),
    ...(unpinned && { unpinned }),
    ...(registry && { registry }),
  }))

/** Without any news for this long, the registry is taken to have stalled. */
const patienceMillis = 30_000

/** Its failure is left to the verdicts, which report an outage or a missing fact themselves. */
const waitForFacts = (
  backend: Backend,
  requests: ReadonlyArray<PackageRequest>,
  onProgress: JudgeOptions["onProgress"],
) => {
  const asked = requests.filter(({ ecosystem }) => /^(npm|pypi)$/i.test(ecosystem))
  return awaitFacts(
    asked,
    (batch) => Effect.map(backend.call(fetchFacts, { packages: toInput(batch) }), ({ pending }) => pending),
    patienceMillis,
    (done) => onProgress?.(done, asked.length),
  ).pipe(Effect.ignore)
}

const evaluateBatch = (backend: Backend, batch: ReadonlyArray<PackageRequest>, purpose: Purpose) => {
  const packages = toInput(batch)
  return Effect.filterOrFail(
    backend.call(useCaseFor(backend, purpose), { packages }, { repeatable: true }),
    (evaluation) => answers(evaluation, packages),
    () => new ServerDown({ detail: "The server did not answer for every package that it was asked about" }),
  )
}

/** Evaluates an inventory of any size, in batches, and makes its report. */
export const judgeInventory = Effect.fnUntraced(function* (
  backend: Backend,
  given: Inventory,
  { environment, failOpen = false, purpose = "enforce", onProgress }: JudgeOptions,
) {
  const inventory = yield* withOwnRegistries(given, environment)
  const status = yield* Effect.cached(Effect.orElseSucceed(backend.call(getStatus, {}), () => undefined))
  const evaluations: Array<Evaluation> = []
  const requests = requestsOf(inventory)
  yield* waitForFacts(backend, requests, onProgress)
  for (const batch of Arrays.chunksOf(requests, maxPackagesPerEvaluation)) {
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
      evaluations,
      outage,
    }
  }
  return { report: toScanReport(inventory, evaluations), evaluations, outage: undefined }
})
