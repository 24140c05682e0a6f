import { Effect } from "effect"
import { type DomainError, NotFound } from "../../kernel/errors.ts"
import { refuses } from "../../policy/action.ts"
import { ask, type Checkpoint } from "./enforcement.ts"
import { type Located, type PackageIndex, PackageIndexes, type ProxiedPackage } from "./package-index.ts"
import { withAgesProved, withProofOfAge } from "./prove-age.ts"
import { bestFirst, isStable, type Selection, select } from "./select.ts"
import { type Offer, type Ruling, requestScopeOf, type Screening } from "./verdicts.ts"
import { brokenReleases } from "./whole-releases.ts"
import { describeIncident, describeSeveral, type Incident } from "./wording.ts"

export type Outcome<Passed> =
  { readonly refusal: string } | (Passed & { readonly refusal?: undefined; readonly notice: string | undefined })

const tell = <R>({ onIncident }: Checkpoint<R>, incident: Incident): string => {
  onIncident?.(incident)
  return describeIncident(incident)
}

const noticeOf = ({ caveat }: Screening, statement: string | undefined): string | undefined =>
  [statement, caveat && `Glacis: ${caveat}`].filter(Boolean).join(" ") || undefined

const screenListing = Effect.fnUntraced(function* <R>(
  checkpoint: Checkpoint<R>,
  key: ProxiedPackage,
  index: PackageIndex,
) {
  const screening = yield* withAgesProved(checkpoint, key, index, yield* ask(checkpoint, "screen", key, index.offers))
  const broken = yield* brokenReleases(checkpoint, index, screening.rulings)
  return broken.length === 0 ? screening : { ...screening, rulings: [...screening.rulings, ...broken] }
})

/** Only the whole listing tells what to install in place of malware. */
const withRecommendation = Effect.fnUntraced(function* <R>(
  checkpoint: Checkpoint<R>,
  key: ProxiedPackage,
  index: PackageIndex | undefined,
  ruling: Ruling,
) {
  if (!ruling.malware || index === undefined) return ruling
  // The registry may have taken it down, and only the last few of a listing get advice.
  const { file, version } = ruling
  const offers = [...index.offers.filter((offer) => offer.version !== version), { file, version }]
  const listed = yield* Effect.orElseSucceed(ask(checkpoint, "screen", key, offers), () => undefined)
  const { recommended_version } = listed?.rulings.find((other) => other.version === version) ?? ruling
  return { ...ruling, recommended_version }
})

const admit = Effect.fnUntraced(function* <R>(
  checkpoint: Checkpoint<R>,
  key: ProxiedPackage,
  offer: Offer,
  index: PackageIndex | undefined,
) {
  const screening = yield* ask(checkpoint, "admit", key, [offer])
  const ruling = screening.rulings[0] && (yield* withRecommendation(checkpoint, key, index, screening.rulings[0]))
  const kind = ruling && refuses(ruling.action) ? "refused" : "warned"
  const statement =
    ruling && tell(checkpoint, { ...key, ...ruling, kind, others: [], scope: requestScopeOf(screening) })
  const outcome: Outcome<object> =
    statement !== undefined && kind === "refused" ? { refusal: statement } : { notice: noticeOf(screening, statement) }
  return outcome
})

/** Nightly builds are always too young, and a notice on every install would drown those that matter. */
const isNews = ({ ecosystem }: ProxiedPackage, { version, passes_at }: Ruling): boolean =>
  passes_at === null || isStable(ecosystem, version)

export interface Filtered extends Selection {
  readonly index: PackageIndex
  readonly explain: (ruling: Ruling) => string
  /** A few lines on all that is left out. */
  readonly explainAll: () => ReadonlyArray<string>
  /** The prereleases that are left out without a notice. Whoever names one must still hear why. */
  readonly unannounced: ReadonlyArray<Ruling>
}

/** Leaves out what is refused. An npm package with nothing left is refused as its download would be. */
export const filterListing = Effect.fnUntraced(function* <R>(
  checkpoint: Checkpoint<R>,
  key: ProxiedPackage,
): Effect.fn.Return<Outcome<Filtered>, DomainError, R | PackageIndexes> {
  const packageIndexes = yield* PackageIndexes
  const index = yield* packageIndexes.open(key)
  const { offers, tags } = index
  const screening = yield* screenListing(checkpoint, key, index)
  const selection = select(offers, tags, screening.rulings)
  if (key.ecosystem === "npm" && offers.every(({ file }) => selection.withheld.has(file))) {
    const wanted = offers.find(({ version }) => version === tags.latest) ?? bestFirst("npm", offers)[0]
    const outcome = wanted && (yield* admit(checkpoint, key, wanted, undefined))
    if (outcome?.refusal !== undefined) return outcome
  }
  const incidentOf = (ruling: Ruling, kind: Incident["kind"], others: ReadonlyArray<Ruling> = []): Incident => ({
    ...key,
    ...ruling,
    kind,
    others,
    scope: requestScopeOf(screening),
  })
  const ranked = bestFirst(key.ecosystem, [...new Map(screening.rulings.map((each) => [each.version, each])).values()])
  const tagged = new Set(Object.values(tags))
  const versions = [
    ...ranked.filter(({ version }) => tagged.has(version)),
    ...ranked.filter(({ version }) => !tagged.has(version)),
  ]
  const first = ranked.find((ruling) => isNews(key, ruling)) ?? versions[0]
  const others = ranked.filter((ruling) => ruling !== first)
  const statement = first && tell(checkpoint, incidentOf(first, "withheld", others))
  const explain = (ruling: Ruling): string => describeIncident(incidentOf(ruling, "refused"))
  return {
    ...selection,
    index,
    explain,
    explainAll: () => describeSeveral(key, versions, explain),
    unannounced: versions.filter((ruling) => !isNews(key, ruling)),
    notice: noticeOf(screening, first && isNews(key, first) ? statement : undefined),
  }
})

/** A look at a file's size or metadata leaves a trace only when it is refused: that is where an install then ends. */
export const clearFile = Effect.fnUntraced(function* <R>(
  checkpoint: Checkpoint<R>,
  key: ProxiedPackage,
  file: string,
  purpose: "download" | "look",
): Effect.fn.Return<Outcome<Located>, DomainError, R | PackageIndexes> {
  const indexes = yield* PackageIndexes
  const index = yield* Effect.catchTag(indexes.open(key, file), "NotFound", () => Effect.undefined)
  const located = index?.locate(file)
  // Registries take malware down, and whoever has it pinned should still learn what it is.
  const version = located?.offer.version ?? indexes.versionOf(key, file)
  const missing = () => new NotFound({ detail: `The upstream registry does not list ${file}` })
  if (version === undefined) return yield* missing()
  const offer = located ? yield* withProofOfAge(key, located) : { file, version }
  const quietly = purpose === "look" || located === undefined
  const screening = quietly ? yield* ask(checkpoint, "screen", key, [offer]) : undefined
  // A file that is not there has no date, and that is no reason to refuse it.
  const passes = screening?.rulings.every(({ gap }) => located === undefined && gap !== undefined)
  const outcome: Outcome<object> = passes ? { notice: undefined } : yield* admit(checkpoint, key, offer, index)
  if (outcome.refusal !== undefined) return outcome
  return located === undefined ? yield* missing() : { ...located, notice: outcome.notice }
})
