import { Array as Arrays, Clock, Effect } from "effect"
import { VerdictLookup } from "../../intel/malware/verdict-lookup.ts"
import { memberOf } from "../../kernel/access/caller.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { AdvisoryLookup } from "../../packages/advisories/advisory-lookup.ts"
import { normaliseName } from "../../packages/ecosystem.ts"
import { refuses } from "../../policy/action.ts"
import type { FirewallPolicy } from "../../policy/decide.ts"
import { cascadeOf, type Judged, type Requester } from "../../policy/judge.ts"
import { PolicyLookup } from "../../policy/policy-lookup.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"
import { proxyPolicy } from "./access.ts"
import { withDates } from "./complete-facts.ts"
import { judgeFiles, lacks, toPackageVerdicts } from "./judge-files.ts"
import { PackageVerdicts, VerdictQuery } from "./verdicts.ts"

/** Other requests get a turn between slices, since some packages have thousands of releases and hundreds of flaws. */
const sliceLength = 200

/** A rule on a licence that the listing does not tell is left to the download, which looks that up. */
const forListing = (policy: FirewallPolicy): FirewallPolicy => ({
  ...policy,
  rulesFor: (facts) =>
    facts.licenseCategory === undefined
      ? policy.rulesFor(facts).filter(({ rule }) => rule.conditions.license_categories === undefined)
      : policy.rulesFor(facts),
})

const judgeInSlices = Effect.fnUntraced(function* (requester: Requester, query: VerdictQuery) {
  const policyLookup = yield* PolicyLookup
  const policy = forListing(yield* policyLookup.policy(requester.member.orgId))
  const [first = [], ...rest] = Arrays.chunksOf(query.offers, sliceLength)
  const judgement = yield* judgeFiles(requester, { ...query, offers: first }, policy)
  const [judged, feedGaps] = [[...judgement.judged], [...judgement.feedGaps]]
  for (const offers of rest) {
    yield* Effect.yieldNow
    const slice = yield* judgeFiles(requester, { ...query, offers }, policy)
    judged.push(...slice.judged)
    feedGaps.push(...slice.feedGaps)
  }
  return { ...judgement, judged, feedGaps }
})

const isWithheld = ({ decision }: Judged): boolean => refuses(decision.action)

const screen = Effect.fnUntraced(function* (requester: Requester, asked: VerdictQuery) {
  const judgement = yield* judgeInSlices(requester, asked)
  if (!lacks(judgement.judged, "max_age_hours")) return toPackageVerdicts(requester, asked, judgement, isWithheld)
  const query = yield* withDates(asked)
  return toPackageVerdicts(requester, query, yield* judgeInSlices(requester, query), isWithheld)
})

/** The stores hand out the same objects until their revision changes. */
const basisOf = Effect.fnUntraced(function* ({ member }: Requester, { ecosystem, name }: VerdictQuery) {
  const policyLookup = yield* PolicyLookup
  const coverageLookup = yield* CoverageLookup
  const advisoryLookup = yield* AdvisoryLookup
  const verdictLookup = yield* VerdictLookup
  const keys = [{ ecosystem, name: normaliseName(ecosystem, name) }]
  return [
    yield* policyLookup.policy(member.orgId),
    yield* coverageLookup.coverage,
    ...(yield* advisoryLookup.dossiers(keys)),
    ...(yield* verdictLookup.find(keys)),
  ]
})

interface Remembered {
  readonly basis: ReadonlyArray<unknown>
  readonly until: number
  readonly verdicts: PackageVerdicts
}

/** Time alone changes verdicts too: releases come of age and entries expire. A download is always judged afresh. */
const rememberedMillis = 30_000
const rememberedCallers = 64

/** By the listing that was screened, and then by whose scopes applied. */
const remembered = new WeakMap<VerdictQuery["offers"], Map<string, Remembered>>()

const screenOrRecall = Effect.fnUntraced(function* (requester: Requester, query: VerdictQuery) {
  const now = yield* Clock.currentTimeMillis
  const basis = yield* basisOf(requester, query)
  const cascade = JSON.stringify([cascadeOf(requester), query.registry, query.fail_open])
  const byCascade = remembered.get(query.offers) ?? new Map<string, Remembered>()
  const known = byCascade.get(cascade)
  if (known && known.until > now && known.basis.every((part, index) => part === basis[index])) return known.verdicts
  const verdicts = yield* screen(requester, query)
  if (byCascade.size >= rememberedCallers) byCascade.clear()
  remembered.set(query.offers, byCascade.set(cascade, { basis, until: now + rememberedMillis, verdicts }))
  return verdicts
})

export const screenListing = useCase({
  // Published as the OpenAPI operation id, which generated clients depend on.
  name: "screenOffers",
  summary: "Say which of a package's files a proxy must leave out of its listing",
  policy: proxyPolicy,
  input: VerdictQuery,
  output: PackageVerdicts,
  run: Effect.fnUntraced(function* (query, { caller }) {
    const requester = { member: yield* memberOf(caller), device: caller.device }
    return yield* (query.offers.length > sliceLength ? screenOrRecall : screen)(requester, query)
  }),
})
