import { Effect } from "effect"
import { type DomainError, NotFound, Unavailable } from "../../errors.ts"
import { refuses } from "../action.ts"
import { type Located, type PackageIndex, PackageIndexes, type ProxiedPackage } from "./package-index.ts"
import type { Offer, Referee, Ruling, Screening } from "./screening.ts"
import { bestFirst, isStable, type Selection, select } from "./select.ts"
import { describeIncident, describeSeveral, type Incident } from "./wording.ts"

/** What differs between the server's registry, `glacis run` and `glacis system`. All else is here. */
export interface Checkpoint<R = never> {
  readonly referee: Referee<R>
  /** Without a verdict, or on sample data, pass with a notice instead of refusing. */
  readonly failOpen: boolean
  /** Loads in one go what the verdicts on these packages will need. */
  readonly expect?: (keys: ReadonlyArray<ProxiedPackage>) => Effect.Effect<unknown, DomainError, R>
  readonly onIncident?: (incident: Incident) => void
  readonly onCaveat?: (caveat: string) => void
}

export type Outcome<Passed> =
  { readonly refusal: string } | (Passed & { readonly refusal?: undefined; readonly notice: string | undefined })

export const onlySampleData = "only sample data is loaded. Run `glacis sync`"

const unjudged = (cause: string): Screening => ({
  rulings: [],
  sample_data: false,
  caveat: `failing open, so nothing is checked: ${cause}`,
  exception_scope: "user",
})

/** The one place that decides what happens when there is no verdict to rely on. */
export const consult = <R>(
  { failOpen, onCaveat }: Checkpoint<R>,
  asking: Effect.Effect<Screening, DomainError, R>,
): Effect.Effect<Screening, DomainError, R> =>
  asking.pipe(
    Effect.flatMap((screening) => {
      if (!screening.sample_data) return Effect.succeed(screening)
      if (!failOpen) return Effect.fail(new Unavailable({ detail: onlySampleData }))
      return Effect.succeed({ ...screening, caveat: `failing open: ${onlySampleData}` })
    }),
    Effect.catchTag("Unavailable", ({ detail, cause }) =>
      failOpen
        ? Effect.succeed(unjudged(detail))
        : Effect.fail(new Unavailable({ detail: `Glacis cannot judge packages: ${detail}`, cause })),
    ),
    Effect.tap(({ caveat }) => Effect.sync(() => caveat !== null && onCaveat?.(caveat))),
  )

const tell = <R>({ onIncident }: Checkpoint<R>, incident: Incident): string => {
  onIncident?.(incident)
  return describeIncident(incident)
}

const noticeOf = ({ caveat }: Screening, statement: string | undefined): string | undefined =>
  [statement, caveat && `Glacis: ${caveat}`].filter(Boolean).join(" ") || undefined

const admit = Effect.fnUntraced(function* <R>(checkpoint: Checkpoint<R>, key: ProxiedPackage, offer: Offer) {
  const screening = yield* consult(checkpoint, checkpoint.referee.admit({ ...key, offers: [offer] }))
  const [ruling] = screening.rulings
  const kind = ruling && refuses(ruling.action) ? "refused" : "warned"
  const statement =
    ruling && tell(checkpoint, { ...key, ...ruling, kind, others: [], scope: screening.exception_scope })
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
}

/** Leaves out what is refused. An npm package with nothing left is refused as its download would be. */
export const filterListing = Effect.fnUntraced(function* <R>(
  checkpoint: Checkpoint<R>,
  key: ProxiedPackage,
): Effect.fn.Return<Outcome<Filtered>, DomainError, R | PackageIndexes> {
  const index = yield* (yield* PackageIndexes).open(key)
  const { offers, tags } = index
  const screening = yield* consult(checkpoint, checkpoint.referee.screen({ ...key, offers }))
  const selection = select(offers, tags, screening.rulings)
  if (key.ecosystem === "npm" && offers.every(({ file }) => selection.withheld.has(file))) {
    const wanted = offers.find(({ version }) => version === tags.latest) ?? bestFirst("npm", offers)[0]
    const outcome = wanted && (yield* admit(checkpoint, key, wanted))
    if (outcome?.refusal !== undefined) return outcome
  }
  const about = { ...key, others: [], scope: screening.exception_scope }
  const versions = bestFirst(key.ecosystem, [
    ...new Map(screening.rulings.map((each) => [each.version, each])).values(),
  ])
  const first = versions.find((ruling) => isNews(key, ruling))
  const others = versions.filter((ruling) => ruling !== first)
  const statement = first && tell(checkpoint, { ...about, ...first, kind: "withheld", others })
  const explain = (ruling: Ruling): string => describeIncident({ ...about, ...ruling, kind: "refused" })
  const explainAll = () => describeSeveral(key, versions, explain)
  return { ...selection, index, explain, explainAll, notice: noticeOf(screening, statement) }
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
  const offer = located?.offer ?? { file, version }
  const quietly = purpose === "look" || located === undefined
  const screening = quietly && (yield* consult(checkpoint, checkpoint.referee.screen({ ...key, offers: [offer] })))
  const outcome: Outcome<object> =
    screening && screening.rulings.length === 0 ? { notice: undefined } : yield* admit(checkpoint, key, offer)
  if (outcome.refusal !== undefined) return outcome
  return located === undefined ? yield* missing() : { ...located, notice: outcome.notice }
})
