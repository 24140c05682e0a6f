import { Effect, Schema } from "effect"
import { audited } from "../../identity/admin-log.ts"
import { ById, Removed, removed } from "../../identity/removal.ts"
import type { Caller } from "../../kernel/access/caller.ts"
import { forGlobalAdmins } from "../../kernel/access/role-authority.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { NotFound, Refused } from "../../kernel/errors.ts"
import { PageOf, pageFields, pageOf } from "../../kernel/paging.ts"
import { FilledText } from "../../kernel/text.ts"
import { productWord } from "../cve/cpe.ts"
import { type WatchlistDraft, WatchlistEntry, WatchlistStore } from "./watchlist.ts"

const maxEntries = 10_000

const Draft = Schema.Struct({
  vendor: FilledText(200).check(Schema.makeFilter((text: string) => !text.includes("*") || "Expected one vendor")),
  product: FilledText(200).check(
    Schema.makeFilter((text: string) => !/\*./s.test(text.trim()) || "Expected a * at the end only"),
  ),
  category: FilledText(64),
  risk_weight: Schema.Finite.check(Schema.isBetween({ minimum: 0, maximum: 1 })).pipe(
    Schema.withDecodingDefaultKey(Effect.succeed(1)),
  ),
})

/** "Network Edge" and `network-edge` are one category. */
export const categoryWord = (text: string): string => productWord(text.replaceAll("-", " "))

const spelt = ({ vendor, product, category, risk_weight }: WatchlistDraft): WatchlistDraft => ({
  vendor: productWord(vendor),
  product: productWord(product),
  category: categoryWord(category),
  risk_weight,
})

const logged = <E, R>(caller: Caller, verb: string, write: Effect.Effect<WatchlistEntry | undefined, E, R>) =>
  audited(
    caller,
    Effect.flatMap(write, (entry) =>
      entry === undefined ? new NotFound({ detail: "Watchlist entry not found" }) : Effect.succeed(entry),
    ),
    (entry) => ({ action: `watchlist.${verb}`, orgId: null, target: entry.id, detail: entry }),
  )

export const listWatchlistEntries = useCase({
  name: "listWatchlistEntries",
  summary: "List the products on the enterprise watchlist",
  policy: forGlobalAdmins,
  input: Schema.Struct(pageFields(200, 1000)),
  output: PageOf(WatchlistEntry),
  run: (page) => WatchlistStore.use((store) => Effect.map(store.current, ({ entries }) => pageOf(entries, page))),
})

export const addWatchlistEntry = useCase({
  name: "addWatchlistEntry",
  summary: "Put a product on the enterprise watchlist",
  policy: forGlobalAdmins,
  input: Draft,
  output: WatchlistEntry,
  run: Effect.fnUntraced(function* (draft, { caller }) {
    const store = yield* WatchlistStore
    if ((yield* store.current).entries.length >= maxEntries) {
      return yield* new Refused({ detail: `The watchlist holds ${maxEntries} entries at most` })
    }
    return yield* logged(caller, "create", store.add(spelt(draft)))
  }),
})

export const replaceWatchlistEntry = useCase({
  name: "replaceWatchlistEntry",
  summary: "Change an entry of the enterprise watchlist",
  policy: forGlobalAdmins,
  input: Schema.Struct({ ...ById.fields, ...Draft.fields }),
  output: WatchlistEntry,
  run: ({ id, ...draft }, { caller }) =>
    WatchlistStore.use((store) => logged(caller, "update", store.replace(id, spelt(draft)))),
})

export const removeWatchlistEntry = useCase({
  name: "removeWatchlistEntry",
  summary: "Take a product off the enterprise watchlist",
  policy: forGlobalAdmins,
  input: ById,
  output: Removed,
  run: ({ id }, { caller }) =>
    WatchlistStore.use((store) => Effect.as(logged(caller, "remove", store.remove(id)), removed(id))),
})
