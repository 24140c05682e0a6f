import { Array as Arrays, Effect } from "effect"
import { normaliseName } from "../../packages/ecosystem.ts"
import { nameFactsOf } from "../../packages/registry/name-facts.ts"
import { Registries } from "../../packages/registry/registry.ts"
import { RegistryFacts } from "../../packages/registry/registry-facts.ts"
import type { FirewallPolicy } from "../../policy/decide.ts"
import { feedGapsOf } from "../../policy/gaps/feed-gaps.ts"
import { type Gap, isFeedGap, stopsInstall } from "../../policy/gaps/gaps.ts"
import { cascadeOf, type Judged, type Judgement, judge, type Requester } from "../../policy/judge.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"
import { exceptionFor } from "../evaluation.ts"
import { forInstall } from "./for-install.ts"
import {
  exceptionScope,
  type PackageVerdicts,
  toFileVerdict,
  toRegistryAnswer,
  toRelease,
  type VerdictQuery,
} from "./verdicts.ts"

interface FilesJudged extends Judgement {
  /** Of the ecosystem, and of any of these verdicts. */
  readonly feedGaps: ReadonlyArray<Gap>
}

const distinctGaps = (gaps: ReadonlyArray<Gap>): ReadonlyArray<Gap> => [
  ...new Map(gaps.map((gap) => [gap.code, gap])).values(),
]

/** Judges an install with the facts of the metadata in hand, so that no registry is asked a second time. */
export const judgeFiles = Effect.fnUntraced(function* (
  requester: Requester,
  query: VerdictQuery,
  policy?: FirewallPolicy,
) {
  const { ecosystem, name, registry, offers: files, fail_open } = query
  const registries = yield* Registries
  const coverageLookup = yield* CoverageLookup
  const key = { ecosystem, name: normaliseName(ecosystem, name), registry }
  const about = nameFactsOf(registries, yield* registries.lookalikes, key)
  const inHand = Effect.succeed(files.map((releaseFile) => toRegistryAnswer(releaseFile, about)))
  const releases = files.map(({ version }) => ({ ecosystem, name, version }))
  const judgement = yield* Effect.provideService(judge(requester, releases, policy), RegistryFacts, {
    lookUp: () => inHand,
  })
  const { advisories } = feedGapsOf(yield* coverageLookup.coverage, ecosystem, judgement.at)
  const gaps = [...Arrays.fromNullishOr(advisories), ...judgement.judged.flatMap(({ decision }) => decision.gaps)]
  const result: FilesJudged = {
    ...judgement,
    judged: judgement.judged.map((item) =>
      item.decision.gaps.length === 0 ? item : { ...item, decision: forInstall(item.decision, fail_open) },
    ),
    feedGaps: distinctGaps(gaps.filter(isFeedGap)),
  }
  return result
})

/** Whether a rule could not be decided for want of this fact. */
export const lacks = (judged: ReadonlyArray<Judged>, condition: "max_age_hours" | "license_categories"): boolean =>
  judged.some(({ decision }) => decision.undecidable.some(({ conditions }) => conditions.includes(condition)))

/** A gap that refuses files is left out, since their verdicts name it. */
const caveatOf = (gaps: ReadonlyArray<Gap>, failOpen = false): string | null => {
  const reasons = gaps.flatMap((gap) =>
    stopsInstall(gap) ? (failOpen ? `failing open: ${gap.reason}` : []) : gap.reason,
  )
  return reasons.join("; ") || null
}

/** A recommendation may judge dozens of releases, and some packages are malware in thousands. */
const mostAdvised = 20

const verdictsOn = (
  files: VerdictQuery["offers"],
  { judged, recommend }: Judgement,
  worthTelling: (item: Judged) => boolean,
) => {
  const told = Arrays.zip(files, judged).flatMap(([releaseFile, item]) =>
    worthTelling(item) ? { item, verdict: toFileVerdict(releaseFile, item) } : [],
  )
  const advised = new Set(told.filter(({ verdict }) => verdict.malware).slice(-mostAdvised))
  const listing =
    advised.size === 0 ? undefined : { releases: files.map((releaseFile) => toRelease(releaseFile)), tags: {} }
  return told.map((each) => {
    if (!advised.has(each)) return each.verdict
    const { recommended_version } = recommend({ ...each.item, registry: { ...each.item.registry, listing } })
    return { ...each.verdict, recommended_version }
  })
}

export const toPackageVerdicts = (
  requester: Requester,
  { offers: files, fail_open }: VerdictQuery,
  judgement: FilesJudged,
  worthTelling: (item: Judged) => boolean,
): PackageVerdicts => ({
  rulings: verdictsOn(files, judgement, worthTelling),
  sample_data: judgement.sampleData,
  gaps: distinctGaps(judgement.feedGaps),
  caveat: caveatOf(distinctGaps(judgement.feedGaps), fail_open),
  ...exceptionFor(requester),
  // A service account cannot ask for itself, and a colleague's own exception would not reach it.
  exception_scope: exceptionScope(
    requester.member.serviceAccount ? { teamIds: cascadeOf(requester).teamIds } : cascadeOf(requester),
  ),
})
