import { Array as Arrays, Clock, Effect, Schema } from "effect"
import { useCase } from "../kernel/access/use-case.ts"
import { OpenStruct } from "../kernel/shaping/visibility.ts"
import { RegistryFacts } from "../packages/registry/registry-facts.ts"
import type { PackageRequest } from "../policy/facts/facts.ts"
import { registryQueryOf } from "../policy/facts/gather-facts.ts"
import { evaluatePackages, maxPackagesPerEvaluation } from "./evaluate.ts"

/**
 * A verdict waits only briefly for a registry. A scan fetches its facts first, so that a slow registry leaves no gap.
 */

export const roundMillis = 1000

/** Starts to fetch what is missing, waits a moment, and gives the places of the packages that are not done. */
export const pendingAmong = Effect.fnUntraced(function* (packages: ReadonlyArray<PackageRequest>) {
  const registryFacts = yield* RegistryFacts
  const answers = yield* registryFacts.lookUp(packages.map(registryQueryOf), roundMillis)
  return answers.flatMap(({ pending }, index) => (pending ? [index] : []))
})

export const fetchFacts = useCase({
  name: "fetchFacts",
  summary: "Have packages' registry facts fetched, and say which are still under way",
  policy: {
    flags: ["enable_supply_chain_firewall", "enable_firewall_rules_engine"],
    accepts: ["agent", "firewall", "session"],
    rate: "proxy",
  },
  input: evaluatePackages.input,
  output: OpenStruct({ pending: Schema.Array(Schema.Int) }),
  run: ({ packages }) => Effect.map(pendingAmong(packages), (pending) => ({ pending })),
})

/** Waits for as long as facts keep arriving, and gives up after `patienceMillis` without one. */
export const awaitFacts = Effect.fnUntraced(function* <E, R>(
  packages: ReadonlyArray<PackageRequest>,
  ask: (batch: ReadonlyArray<PackageRequest>) => Effect.Effect<ReadonlyArray<number>, E, R>,
  patienceMillis: number,
  onWaiting: (done: number) => void = () => undefined,
) {
  let done = 0
  for (const batch of Arrays.chunksOf(packages, maxPackagesPerEvaluation)) {
    let open: ReadonlyArray<PackageRequest> = batch
    let lastArrival = yield* Clock.currentTimeMillis
    while (open.length > 0) {
      const pending = new Set(yield* ask(open))
      const left = open.filter((_, index) => pending.has(index))
      const now = yield* Clock.currentTimeMillis
      if (left.length < open.length) lastArrival = now
      if (now - lastArrival > patienceMillis) return
      done += open.length - left.length
      open = left
      if (open.length > 0) onWaiting(done)
    }
  }
})
