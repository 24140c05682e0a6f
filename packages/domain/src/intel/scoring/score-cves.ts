import { Array as Arrays, Effect } from "effect"
import type { Coverage } from "../../sync/coverage.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"
import type { Derivation } from "../../sync/derivation.ts"
import { productWord } from "../cve/cpe.ts"
import { ExploitIndex, Maturity, popularityOf } from "../exploitation/exploit.ts"
import { isTiedToRansomware } from "../exploitation/exploitation.ts"
import { ExploitationLookup } from "../exploitation/exploitation-lookup.ts"
import type { Evidence } from "../exploitation/exploitation-store.ts"
import { evidenceSources, hasAny } from "../exploitation/loaded.ts"
import { type ExploitStatus, isHighProfile, type PsHp, psHp } from "./formulas/ps-hp.ts"
import { type ScorableCve, ScoreStore, type StoredScore } from "./score-store.ts"
import { type Watchlist, type WatchlistEntry, WatchlistStore, watchlistSource } from "./watchlist.ts"

export interface Rating {
  readonly rated: PsHp
  /** The heaviest watchlist entry that the CVE matches. */
  readonly watched: WatchlistEntry | undefined
  /** A flaw in a library is in every category that embeds it. */
  readonly categories: ReadonlyArray<string>
}

const exploitStatusOf = (evidence: Evidence): ExploitStatus => {
  if (isTiedToRansomware(evidence)) return "in_ransomware"
  return Maturity.literals.findLast((level) => evidence.exploits.some(({ maturity }) => maturity === level)) ?? "none"
}

const rateCve = (
  cve: ScorableCve,
  evidence: Evidence,
  watchlist: Watchlist,
  coverage: Coverage,
): Rating | undefined => {
  const { kev, honeypot, exploits, epss } = evidence
  if (cve.status === "Rejected" && kev === null) return undefined
  /** A positive finding always counts. A negative one counts only once a source that could report it is loaded. */
  const known = <Input>(input: Input, isFound: boolean, ...sources: ReadonlyArray<string>): Input | undefined =>
    isFound || hasAny(coverage, sources) ? input : undefined
  const listedAs = kev === null ? [] : [{ vendor: productWord(kev.vendor), product: productWord(kev.product) }]
  const products = [...cve.products, ...listedAs]
  const entries = watchlist.matching(products)
  const [watched] = entries
  const [status, ransomware, github] = [exploitStatusOf(evidence), isTiedToRansomware(evidence), popularityOf(exploits)]
  const rated = psHp({
    cvss: cve.cvss ?? undefined,
    epss: epss ?? undefined,
    inKev: known(kev !== null, kev !== null, "kev"),
    seenByHoneypots: honeypot !== null,
    ransomware: known(ransomware, ransomware, "kev", "ransomware-matrix"),
    exploitStatus: known(status, status !== "none", ...ExploitIndex.literals),
    enterpriseWeight: products.length === 0 ? undefined : (watched?.risk_weight ?? 0),
    github: known(github, github.repositories > 0, "poc-in-github"),
  })
  return rated === null
    ? undefined
    : { rated, watched, categories: [...new Set(entries.map(({ category }) => category))] }
}

/** From the present data, with one lookup for the whole batch. A CVE that cannot be rated is left out. */
export const rateCves = Effect.fnUntraced(function* (cves: ReadonlyArray<ScorableCve>) {
  const coverageLookup = yield* CoverageLookup
  const watchlistStore = yield* WatchlistStore
  const exploitationLookup = yield* ExploitationLookup
  const coverage = yield* coverageLookup.coverage
  const watchlist = yield* watchlistStore.current
  const evidence = yield* exploitationLookup.evidenceFor(cves.map(({ id }) => id))
  const ratings = new Map<string, Rating>()
  for (const [cve, found] of Arrays.zip(cves, evidence)) {
    const rating = rateCve(cve, found, watchlist, coverage)
    if (rating !== undefined) ratings.set(cve.id, rating)
  }
  return ratings
})

const toStored = ([cveId, { rated, watched, categories }]: readonly [string, Rating]): StoredScore => ({
  cveId,
  score: rated.score,
  tier: rated.tier,
  highProfile: isHighProfile(rated),
  category: watched?.category ?? null,
  categories,
  inKev: rated.inputs.inKev === true,
  ransomware: rated.inputs.ransomware === true,
})

const pageSize = 1000

/** Replies rate their CVEs afresh. The stored scores are what lists are ranked and filtered by. */
export const cveScores: Derivation<ScoreStore | CoverageLookup | WatchlistStore | ExploitationLookup> = {
  name: "scores",
  version: 2,
  dependsOn: ["nvd", "cvelist", ...evidenceSources, watchlistSource],
  run: Effect.gen(function* () {
    const store = yield* ScoreStore
    let count = 0
    for (let after: string | undefined = ""; after !== undefined; ) {
      const page: ReadonlyArray<ScorableCve> = yield* store.subjectsAfter(after, pageSize)
      const through: string | undefined = page[pageSize - 1]?.id
      const scores = [...(yield* rateCves(page))].map(toStored)
      yield* store.replaceRange({ after, through }, scores)
      count += scores.length
      after = through
    }
    return count
  }),
}
