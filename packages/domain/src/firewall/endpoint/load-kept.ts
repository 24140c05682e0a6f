import type { KeptFiles } from "@glacis/library/firewall/device/kept-files"
import { Array as Arrays, Clock, Effect } from "effect"
import { Unavailable } from "../../kernel/errors.ts"
import { nameFactsOf } from "../../packages/registry/name-facts.ts"
import { Registries } from "../../packages/registry/registry.ts"
import type { VerdictQuery } from "../proxy/verdicts.ts"
import { keptVerdicts } from "./kept-policy.ts"
import type { MalwareReport } from "./malware-list.ts"

const byName = (reports: ReadonlyArray<MalwareReport>) =>
  new Map(Object.entries(Arrays.groupBy(reports, ({ name }) => name)))

/** Loads the kept files, which are large and so stay on disk until an outage, and gives what judges by them. */
export const loadKeptVerdicts = Effect.fnUntraced(function* (kept: KeptFiles) {
  const [policy, malware, registries] = [yield* kept.policy.read, yield* kept.malware.read, yield* Registries]
  if (policy === undefined || malware === undefined) {
    const detail = "the server is out of reach, and this device has not cached its policy and malware list yet"
    return () => Effect.fail(new Unavailable({ detail }))
  }
  const screen = keptVerdicts(policy)
  const reports = { npm: byName(malware.npm), PyPI: byName(malware.PyPI) }
  const caveat =
    `failing open: the server is out of reach; judging by the cached policy and the malware list of ${malware.fetched_at}, ` +
    "without vulnerabilities"
  const lookalike = yield* registries.lookalikes
  return (query: VerdictQuery) =>
    Effect.map(Clock.currentTimeMillis, (now) => {
      return screen(
        query,
        {
          ...nameFactsOf(registries, lookalike, query),
          reports: reports[query.ecosystem].get(query.name) ?? [],
          caveat,
        },
        now,
      )
    })
})
