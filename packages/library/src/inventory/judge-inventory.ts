import { awaitFacts, fetchFacts } from "@glacis/domain/firewall/await-facts"
import { evaluateForDevice, lookForDevice } from "@glacis/domain/firewall/endpoint/agent"
import { evaluatePackages, maxPackagesPerEvaluation } from "@glacis/domain/firewall/evaluate"
import { lookAtPackages } from "@glacis/domain/firewall/look"
import { evaluateProject, maxPackagesPerProject } from "@glacis/domain/firewall/verdicts/evaluate-project"
import { resultsIn } from "@glacis/domain/firewall/verdicts/verdict-table"
import { withDataQuality } from "@glacis/domain/inventory/data-quality"
import type { Inventory } from "@glacis/domain/inventory/inventory"
import { type Evaluation, requestsOf, toScanReport } from "@glacis/domain/inventory/scan"
import type { Environment } from "@glacis/domain/kernel/environment"
import type { PackageRequest } from "@glacis/domain/policy/facts/facts"
import { getStatus } from "@glacis/domain/surfaces/sync/get-status"
import { Array as Arrays, Clock, Effect, Result, Struct } from "effect"
import { type Backend, type BackendError, ServerDown } from "../backend/backend.ts"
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

const toPackageInput = ({
  ecosystem,
  name,
  version,
  target_kind,
  unpinned,
  registry,
  dev,
  direct,
}: PackageRequest) => ({
  ecosystem,
  name,
  version,
  ...(target_kind && { target_kind }),
  ...(unpinned && { unpinned }),
  ...(registry && { registry }),
  ...(typeof dev === "boolean" && { dev }),
  ...(typeof direct === "boolean" && { direct }),
})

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
    (batch) => Effect.map(backend.call(fetchFacts, { packages: batch.map(toPackageInput) }), ({ pending }) => pending),
    patienceMillis,
    (done) => onProgress?.(done, asked.length),
  ).pipe(Effect.ignore)
}

const unanswered = (): ServerDown =>
  new ServerDown({ detail: "The server did not answer for every package that it was asked about" })

/** Adds an evaluation for each part of the requests, so that those before an outage stand. */
type Evaluator = (
  backend: Backend,
  requests: ReadonlyArray<PackageRequest>,
  options: JudgeOptions,
  evaluations: Array<Evaluation>,
) => Effect.Effect<void, BackendError>

/** One call, unless registry facts have to be fetched first. */
const evaluateWhole: Evaluator = Effect.fnUntraced(function* (backend, requests, options, evaluations) {
  for (const part of Arrays.chunksOf(requests, maxPackagesPerProject)) {
    const input = { packages: Arrays.map(part, toPackageInput), look: options.purpose === "look" }
    const ask = (defer: boolean) => backend.call(evaluateProject, { ...input, defer }, { repeatable: true })
    const first = yield* ask(true)
    const reply = first.pending
      ? yield* Effect.andThen(waitForFacts(backend, part, options.onProgress), ask(false))
      : first
    const results = resultsIn(reply, part)
    if (results === undefined) return yield* unanswered()
    evaluations.push({ ...Struct.omit(reply, ["verdicts", "packages"]), results })
  }
})

/** For a server whose extended fields are off, and which so has no route for a whole project. */
const evaluateInBatches: Evaluator = Effect.fnUntraced(function* (backend, requests, options, evaluations) {
  const status = yield* Effect.cached(Effect.orElseSucceed(backend.call(getStatus, {}), () => undefined))
  const useCase = useCaseFor(backend, options.purpose ?? "enforce")
  yield* waitForFacts(backend, requests, options.onProgress)
  for (const batch of Arrays.chunksOf(requests, maxPackagesPerEvaluation)) {
    const evaluation = yield* backend.call(useCase, { packages: batch.map(toPackageInput) }, { repeatable: true })
    if (!answers(evaluation, batch)) return yield* unanswered()
    const namesGaps = evaluation.results.every(({ gaps }) => gaps !== undefined)
    evaluations.push(
      namesGaps ? evaluation : withDataQuality(evaluation, yield* status, yield* Clock.currentTimeMillis),
    )
  }
})

/** Evaluates an inventory of any size, and makes its report. */
export const judgeInventory = Effect.fnUntraced(function* (backend: Backend, given: Inventory, options: JudgeOptions) {
  const inventory = yield* withOwnRegistries(given, options.environment)
  const requests = requestsOf(inventory)
  const evaluations: Array<Evaluation> = []
  const answered = (): number => evaluations.reduce((sum, { results }) => sum + results.length, 0)
  const outcome = yield* evaluateWhole(backend, requests, options, evaluations).pipe(
    Effect.catchTag("NotFound", () => evaluateInBatches(backend, requests.slice(answered()), options, evaluations)),
    Effect.result,
  )
  if (Result.isSuccess(outcome)) return { report: toScanReport(inventory, evaluations), evaluations, outage: undefined }
  if (!options.failOpen || outcome.failure._tag !== "ServerDown") return yield* outcome.failure
  const outage = outcome.failure.detail
  const skipped = inventory.packages.slice(answered()).map(({ name, files }) => ({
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
})
