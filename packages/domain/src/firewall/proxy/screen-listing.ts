import { Array as Arrays, Effect } from "effect"
import { memberOf } from "../../kernel/access/caller.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { refuses } from "../../policy/action.ts"
import type { FirewallPolicy } from "../../policy/decide.ts"
import type { Judged, Requester } from "../../policy/judge.ts"
import { PolicyLookup } from "../../policy/policy-lookup.ts"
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

export const screenListing = useCase({
  // Published as the OpenAPI operation id, which generated clients depend on.
  name: "screenOffers",
  summary: "Say which of a package's files a proxy must leave out of its listing",
  policy: proxyPolicy,
  input: VerdictQuery,
  output: PackageVerdicts,
  run: Effect.fnUntraced(function* (query, { caller }) {
    const requester = { member: yield* memberOf(caller), device: caller.device }
    return yield* screen(requester, query)
  }),
})
