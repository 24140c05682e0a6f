import { Context, type Effect, Schema } from "effect"
import type { Conflict, Unavailable } from "../../kernel/errors.ts"
import { memoised } from "../../kernel/memoised.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { compareText } from "../../kernel/text.ts"
import type { Product } from "../cve/cve.ts"

/** Vendor and product are spelt as CPE does. A product that ends in `*` stands for all that start so. */
export const WatchlistEntry = OpenStruct({
  id: Schema.String,
  vendor: Schema.String,
  product: Schema.String,
  category: Schema.String,
  risk_weight: Schema.Finite,
}).annotate({ identifier: "WatchlistEntry" })
export type WatchlistEntry = typeof WatchlistEntry.Type

export type WatchlistDraft = Omit<WatchlistEntry, "id">

export interface Watchlist {
  readonly entries: ReadonlyArray<WatchlistEntry>
  /** The entries that the products meet, the heaviest first. */
  readonly matching: (products: ReadonlyArray<Product>) => ReadonlyArray<WatchlistEntry>
}

/** An edit counts as a change of this source, so that the scores are derived again. */
export const watchlistSource = "enterprise-watchlist"

/** NVD writes `paloaltonetworks` where KEV and people write "Palo Alto Networks". */
const letters = memoised(50_000, (name: string) => name.toLowerCase().replace(/[\s_.-]/g, ""))

const strongestFirst = (a: WatchlistEntry, b: WatchlistEntry): number =>
  b.risk_weight - a.risk_weight || b.product.length - a.product.length || compareText(a.category, b.category)

export const compileWatchlist = (entries: ReadonlyArray<WatchlistEntry>): Watchlist => {
  const byVendor = new Map<string, Array<{ readonly entry: WatchlistEntry; readonly pattern: string }>>()
  for (const entry of entries) {
    const vendor = letters(entry.vendor)
    byVendor.set(vendor, [...(byVendor.get(vendor) ?? []), { entry, pattern: letters(entry.product) }])
  }
  const matches = ({ vendor, product }: Product): ReadonlyArray<WatchlistEntry> => {
    const name = letters(product)
    return (byVendor.get(letters(vendor)) ?? []).flatMap(({ entry, pattern }) =>
      (pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern) ? entry : [],
    )
  }
  return { entries, matching: (products) => products.flatMap(matches).sort(strongestFirst) }
}

export class WatchlistStore extends Context.Service<
  WatchlistStore,
  {
    /** By category, vendor and product. */
    readonly current: Effect.Effect<Watchlist, Unavailable>
    add(draft: WatchlistDraft): Effect.Effect<WatchlistEntry, Conflict | Unavailable>
    replace(id: string, draft: WatchlistDraft): Effect.Effect<WatchlistEntry | undefined, Conflict | Unavailable>
    remove(id: string): Effect.Effect<WatchlistEntry | undefined, Unavailable>
  }
>()("glacis/intel/WatchlistStore") {}
