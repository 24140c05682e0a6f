import { Effect } from "effect"
import { type DomainError, NotFound } from "../../kernel/errors.ts"
import { refuses } from "../../policy/action.ts"
import { proxiedEcosystems } from "./ecosystems.ts"
import { ask, type Enforcement } from "./enforcement.ts"
import { type Located, type PackageIndex, PackageIndexes, type ProxiedPackage } from "./package-index.ts"
import { withAgesProved, withProofOfAge } from "./prove-age.ts"
import { bestFirst, isStable, type Selection, select } from "./select.ts"
import { type FileVerdict, type PackageVerdicts, type ReleaseFile, requestScopeOf } from "./verdicts.ts"
import { brokenReleases } from "./whole-releases.ts"
import { describeIncident, describeSeveral, type Incident } from "./wording.ts"

export type Outcome<Passed> =
  { readonly refusal: string } | (Passed & { readonly refusal?: undefined; readonly notice: string | undefined })

const tell = <R>({ onIncident }: Enforcement<R>, incident: Incident): string => {
  onIncident?.(incident)
  return describeIncident(incident)
}

const noticeOf = ({ caveat }: PackageVerdicts, statement: string | undefined): string | undefined =>
  [statement, caveat && `Glacis: ${caveat}`].filter(Boolean).join(" ") || undefined

const verdictsOnListing = Effect.fnUntraced(function* <R>(
  enforcement: Enforcement<R>,
  key: ProxiedPackage,
  index: PackageIndex,
) {
  const verdicts = yield* withAgesProved(
    enforcement,
    key,
    index,
    yield* ask(enforcement, "screen", key, index.files, index.revision),
  )
  const broken = yield* brokenReleases(enforcement, key, index, verdicts.rulings)
  return broken.length === 0 ? verdicts : { ...verdicts, rulings: [...verdicts.rulings, ...broken] }
})

/** Only the whole listing tells what to install in place of malware. */
const withRecommendation = Effect.fnUntraced(function* <R>(
  enforcement: Enforcement<R>,
  key: ProxiedPackage,
  index: PackageIndex | undefined,
  verdict: FileVerdict,
) {
  if (!verdict.malware || index === undefined) return verdict
  // The registry may have taken it down, and only the last few of a listing get advice.
  const { file, version } = verdict
  const files = [...index.files.filter((releaseFile) => releaseFile.version !== version), { file, version }]
  const listed = yield* Effect.orElseSucceed(ask(enforcement, "screen", key, files), () => undefined)
  const { recommended_version } = listed?.rulings.find((other) => other.version === version) ?? verdict
  return { ...verdict, recommended_version }
})

const admit = Effect.fnUntraced(function* <R>(
  enforcement: Enforcement<R>,
  key: ProxiedPackage,
  releaseFile: ReleaseFile,
  index: PackageIndex | undefined,
) {
  const verdicts = yield* ask(enforcement, "admit", key, [releaseFile])
  const verdict = verdicts.rulings[0] && (yield* withRecommendation(enforcement, key, index, verdicts.rulings[0]))
  const kind = verdict && refuses(verdict.action) ? "refused" : "warned"
  const statement =
    verdict && tell(enforcement, { ...key, ...verdict, kind, others: [], scope: requestScopeOf(verdicts) })
  const outcome: Outcome<object> =
    statement !== undefined && kind === "refused" ? { refusal: statement } : { notice: noticeOf(verdicts, statement) }
  return outcome
})

/** Nightly builds are always too young, and a notice on every install would drown those that matter. */
const isNews = ({ ecosystem }: ProxiedPackage, { version, passes_at }: FileVerdict): boolean =>
  passes_at === null || isStable(ecosystem, version)

export interface Filtered extends Selection {
  readonly index: PackageIndex
  readonly explain: (verdict: FileVerdict) => string
  /** A few lines on all that is left out. */
  readonly explainAll: () => ReadonlyArray<string>
  /** The prereleases that are left out without a notice. Whoever names one must still hear why. */
  readonly unannounced: ReadonlyArray<FileVerdict>
}

/** Leaves out what is refused. A listing that would be empty is refused, as its download would be. */
export const filterListing = Effect.fnUntraced(function* <R>(
  enforcement: Enforcement<R>,
  key: ProxiedPackage,
): Effect.fn.Return<Outcome<Filtered>, DomainError, R | PackageIndexes> {
  const packageIndexes = yield* PackageIndexes
  const index = yield* packageIndexes.open(key)
  const { files, tags } = index
  const verdicts = yield* verdictsOnListing(enforcement, key, index)
  const selection = select(key.ecosystem, files, tags, verdicts.rulings)
  if (
    proxiedEcosystems[key.ecosystem].refusedFiles === "omitted" &&
    files.every(({ file }) => selection.withheld.has(file))
  ) {
    const wanted = files.find(({ version }) => version === tags.latest) ?? bestFirst(key.ecosystem, files)[0]
    const outcome = wanted && (yield* admit(enforcement, key, wanted, undefined))
    if (outcome?.refusal !== undefined) return outcome
  }
  const incidentOf = (
    verdict: FileVerdict,
    kind: Incident["kind"],
    others: ReadonlyArray<FileVerdict> = [],
  ): Incident => ({
    ...key,
    ...verdict,
    kind,
    others,
    scope: requestScopeOf(verdicts),
  })
  const ranked = bestFirst(key.ecosystem, [...new Map(verdicts.rulings.map((each) => [each.version, each])).values()])
  const tagged = new Set(Object.values(tags))
  const versions = [
    ...ranked.filter(({ version }) => tagged.has(version)),
    ...ranked.filter(({ version }) => !tagged.has(version)),
  ]
  const first = ranked.find((verdict) => isNews(key, verdict)) ?? versions[0]
  const others = ranked.filter((verdict) => verdict !== first)
  const statement = first && tell(enforcement, incidentOf(first, "withheld", others))
  const explain = (verdict: FileVerdict): string => describeIncident(incidentOf(verdict, "refused"))
  return {
    ...selection,
    index,
    explain,
    explainAll: () => describeSeveral(key, versions, explain),
    unannounced: versions.filter((verdict) => !isNews(key, verdict)),
    notice: noticeOf(verdicts, first && isNews(key, first) ? statement : undefined),
  }
})

/** A request for a file's size or metadata (a `look`) is audited only when it is refused, since the install ends there. */
export const clearFile = Effect.fnUntraced(function* <R>(
  enforcement: Enforcement<R>,
  key: ProxiedPackage,
  file: string,
  purpose: "download" | "look",
): Effect.fn.Return<Outcome<Located>, DomainError, R | PackageIndexes> {
  const indexes = yield* PackageIndexes
  const index = yield* Effect.catchTag(indexes.open(key, file), "NotFound", () => Effect.undefined)
  const located = index?.locate(file)
  // Registries take malware down, and whoever has it pinned should still learn what it is.
  const version = located?.releaseFile.version ?? indexes.versionOf(key, file)
  const missing = () => new NotFound({ detail: `The upstream registry does not list ${file}` })
  if (version === undefined) return yield* missing()
  const releaseFile = located ? yield* withProofOfAge(key, located) : { file, version }
  const quietly = purpose === "look" || located === undefined
  const verdicts = quietly ? yield* ask(enforcement, "screen", key, [releaseFile]) : undefined
  // A file that is not there has no date, and that is no reason to refuse it.
  const passes = verdicts?.rulings.every(({ gap }) => located === undefined && gap !== undefined)
  const outcome: Outcome<object> = passes ? { notice: undefined } : yield* admit(enforcement, key, releaseFile, index)
  if (outcome.refusal !== undefined) return outcome
  return located === undefined ? yield* missing() : { ...located, notice: outcome.notice }
})
