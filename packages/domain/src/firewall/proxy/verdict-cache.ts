import { Clock, Context, Effect } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import { cascadeOf, type Requester } from "../../policy/judge.ts"
import { exceptionFor } from "../evaluation.ts"
import type { PackageVerdicts, VerdictQuery } from "./verdicts.ts"

/** Changes whenever policy, advisories, coverage or malware verdicts may have. Without one, no verdict is cached. */
export const DataRevision = Context.Reference<Effect.Effect<number | undefined, Unavailable>>(
  "glacis/firewall/DataRevision",
  { defaultValue: () => Effect.undefined },
)

/** Time alone changes verdicts too: releases come of age and entries expire. A download is always judged afresh. */
const keptMillis = 30_000

/** A shorter listing is quick to judge. */
const fewestFiles = 200

/** Past this many verdicts the cache starts afresh. An entry's key and frame count as a few. */
const mostVerdicts = 200_000
const verdictsPerEntry = 10

interface Entry {
  readonly dataRevision: number
  readonly until: number
  readonly verdicts: PackageVerdicts
}

/** All that the verdicts depend on, besides the data's revision and the time. */
const keyOf = (requester: Requester, { offers: _files, ...about }: VerdictQuery, listingRevision: string): string => {
  const { orgId, serviceAccount } = requester.member
  return JSON.stringify([orgId, serviceAccount, cascadeOf(requester), exceptionFor(requester), about, listingRevision])
}

/** Keeps the verdicts on long listings. `listingRevision` must be that of the index whose files the query holds. */
export const makeVerdictCache = () => {
  const entries = new Map<string, Entry>()
  let size = 0

  const keep = (key: string, entry: Entry): void => {
    if (size >= mostVerdicts) {
      entries.clear()
      size = 0
    }
    entries.set(key, entry)
    size += entry.verdicts.rulings.length + verdictsPerEntry
  }

  return Effect.fnUntraced(function* <E, R>(
    requester: Requester,
    query: VerdictQuery,
    listingRevision: string,
    judge: Effect.Effect<PackageVerdicts, E, R>,
  ) {
    if (query.offers.length <= fewestFiles) return yield* judge
    const readRevision = yield* DataRevision
    // Read before judging, so that a change meanwhile outdates the entry.
    const [dataRevision, now] = [yield* readRevision, yield* Clock.currentTimeMillis]
    if (dataRevision === undefined) return yield* judge
    const key = keyOf(requester, query, listingRevision)
    const known = entries.get(key)
    if (known?.dataRevision === dataRevision && now < known.until) return known.verdicts
    const verdicts = yield* judge
    keep(key, { dataRevision, until: now + keptMillis, verdicts })
    return verdicts
  })
}
