import { Array as Arrays, Effect } from "effect"
import { ask, type Checkpoint } from "./enforcement.ts"
import { type Located, type PackageIndex, PackageIndexes, type ProxiedPackage } from "./package-index.ts"
import { bestFirst } from "./select.ts"
import type { Offer, Ruling, Screening } from "./verdicts.ts"

/** A file without a date is asked for its Last-Modified, which may prove it old enough. */
export const withProofOfAge = Effect.fnUntraced(function* (key: ProxiedPackage, located: Located) {
  const { offer } = located
  if (offer.published_at !== undefined) return offer
  const packageIndexes = yield* PackageIndexes
  const proved: Offer = { ...offer, existed_at: yield* packageIndexes.lastModified(key, located) }
  return proved
})

const lacksFact = ({ gap }: Ruling): boolean => gap?.code === "unknown_fact"

/** A listing may have thousands of files, and a range takes one of the first few. */
const versionsProved = 8

/**
 * Looks for proof of the best versions' age. Where the host gives it, the other versions are left to their downloads,
 * which look for their own. Where it gives none, all stay out.
 */
export const withAgesProved = Effect.fnUntraced(function* <R>(
  checkpoint: Checkpoint<R>,
  key: ProxiedPackage,
  index: PackageIndex,
  screening: Screening,
) {
  const held = screening.rulings.filter(lacksFact).flatMap(({ file }) => index.locate(file) ?? [])
  const undated = held.filter(({ offer }) => offer.published_at === undefined)
  if (undated.length === 0) return screening
  const byVersion = new Map(undated.map((located) => [located.offer.version, { ...located, ...located.offer }]))
  const best = bestFirst(key.ecosystem, [...byVersion.values()]).slice(0, versionsProved)
  const proved = yield* Effect.forEach(best, (located) => withProofOfAge(key, located), { concurrency: "unbounded" })
  if (proved.every(({ existed_at }) => existed_at === undefined)) return screening
  const { rulings } = yield* ask(checkpoint, "screen", key, proved)
  if (rulings.filter(lacksFact).length === proved.length) return screening
  const stillOut = new Set(rulings.map(({ version }) => version))
  const files = new Set(Arrays.map(undated, ({ offer }) => offer.file))
  const stands = (ruling: Ruling): boolean => !files.has(ruling.file) || stillOut.has(ruling.version)
  return { ...screening, rulings: screening.rulings.filter(stands) }
})
