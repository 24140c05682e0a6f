import { Array as Arrays, Clock, Effect } from "effect"
import { Unavailable } from "../../kernel/errors.ts"
import { nameFactsOf } from "../../packages/registry/name-facts.ts"
import { Registries } from "../../packages/registry/registry.ts"
import { byEcosystem } from "../proxy/ecosystems.ts"
import type { VerdictQuery } from "../proxy/verdicts.ts"
import type { KeptCopies } from "./device.ts"
import { keptVerdicts } from "./kept-policy.ts"
import type { MalwareReport } from "./malware-list.ts"

const byName = (reports: ReadonlyArray<MalwareReport>) =>
  new Map(Object.entries(Arrays.groupBy(reports, ({ name }) => name)))

/** Gives a function that judges by the kept copies. They are large, so they stay on disk until an outage. */
export const loadKeptVerdicts = Effect.fnUntraced(function* (kept: KeptCopies) {
  const registries = yield* Registries
  const [policy, malware] = [yield* kept.policy.read, yield* kept.malware.read]
  if (policy === undefined || malware === undefined) {
    const detail = "the server is out of reach, and this device has not cached its policy and malware list yet"
    return () => Effect.fail(new Unavailable({ detail }))
  }
  const judge = keptVerdicts(policy)
  const reportsByName = byEcosystem((ecosystem) => byName(malware[ecosystem]))
  const caveat =
    `failing open: the server is out of reach; judging by the cached policy and the malware list of ${malware.fetched_at}, ` +
    "without vulnerabilities"
  const lookalike = yield* registries.lookalikes
  return (query: VerdictQuery) =>
    Effect.map(Clock.currentTimeMillis, (now) => {
      const reports = reportsByName[query.ecosystem].get(query.name) ?? []
      return judge(query, { ...nameFactsOf(registries, lookalike, query), reports, caveat }, now)
    })
})
