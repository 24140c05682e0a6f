import { Array as Arrays, Clock, Effect } from "effect"
import { VerdictStore } from "../../intel/malware/verdict-store.ts"
import { memberOf } from "../../kernel/access/caller.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { AdvisoryStore } from "../../packages/advisories/advisory-store.ts"
import { normaliseName } from "../../packages/ecosystem.ts"
import { refuses } from "../../policy/action.ts"
import type { FirewallPolicy } from "../../policy/decide.ts"
import { cascadeOf, type Judged, type Requester } from "../../policy/judge.ts"
import { PolicyStore } from "../../policy/policy-store.ts"
import { SyncStore } from "../../sync/sync-store.ts"
import { proxyPolicy } from "./access.ts"
import { withDates } from "./complete-facts.ts"
import { judgeOffers, lacks, toScreening } from "./judge-files.ts"
import { Question, Screening } from "./verdicts.ts"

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

const judgeInSlices = Effect.fnUntraced(function* (requester: Requester, question: Question) {
  const policyStore = yield* PolicyStore
  const policy = forListing(yield* policyStore.policy(requester.member.orgId))
  const [first = [], ...rest] = Arrays.chunksOf(question.offers, sliceLength)
  const judgement = yield* judgeOffers(requester, { ...question, offers: first }, policy)
  const [judged, feedGaps] = [[...judgement.judged], [...judgement.feedGaps]]
  for (const offers of rest) {
    yield* Effect.yieldNow
    const slice = yield* judgeOffers(requester, { ...question, offers }, policy)
    judged.push(...slice.judged)
    feedGaps.push(...slice.feedGaps)
  }
  return { ...judgement, judged, feedGaps }
})

const isWithheld = ({ decision }: Judged): boolean => refuses(decision.action)

const screen = Effect.fnUntraced(function* (requester: Requester, asked: Question) {
  const judgement = yield* judgeInSlices(requester, asked)
  if (!lacks(judgement.judged, "max_age_hours")) return toScreening(requester, asked, judgement, isWithheld)
  const question = yield* withDates(asked)
  return toScreening(requester, question, yield* judgeInSlices(requester, question), isWithheld)
})

/** The stores hand out the same objects until their revision changes. */
const basisOf = Effect.fnUntraced(function* ({ member }: Requester, { ecosystem, name }: Question) {
  const policyStore = yield* PolicyStore
  const syncStore = yield* SyncStore
  const advisoryStore = yield* AdvisoryStore
  const verdictStore = yield* VerdictStore
  const keys = [{ ecosystem, name: normaliseName(ecosystem, name) }]
  return [
    yield* policyStore.policy(member.orgId),
    yield* syncStore.coverage,
    ...(yield* advisoryStore.dossiers(keys)),
    ...(yield* verdictStore.find(keys)),
  ]
})

interface Remembered {
  readonly basis: ReadonlyArray<unknown>
  readonly until: number
  readonly screening: Screening
}

/** Time alone changes verdicts too: releases come of age and entries expire. A download is always judged afresh. */
const rememberedMillis = 30_000
const rememberedCallers = 64

/** By the listing that was screened, and then by whose scopes applied. */
const remembered = new WeakMap<Question["offers"], Map<string, Remembered>>()

const screenOrRecall = Effect.fnUntraced(function* (requester: Requester, question: Question) {
  const now = yield* Clock.currentTimeMillis
  const basis = yield* basisOf(requester, question)
  const cascade = JSON.stringify([cascadeOf(requester), question.registry, question.fail_open])
  const byCascade = remembered.get(question.offers) ?? new Map<string, Remembered>()
  const known = byCascade.get(cascade)
  if (known && known.until > now && known.basis.every((part, index) => part === basis[index])) return known.screening
  const screening = yield* screen(requester, question)
  if (byCascade.size >= rememberedCallers) byCascade.clear()
  remembered.set(question.offers, byCascade.set(cascade, { basis, until: now + rememberedMillis, screening }))
  return screening
})

export const screenOffers = useCase({
  name: "screenOffers",
  summary: "Say which of a package's files a proxy must leave out of its listing",
  policy: proxyPolicy,
  input: Question,
  output: Screening,
  run: Effect.fnUntraced(function* (question, { caller }) {
    const requester = { member: yield* memberOf(caller), device: caller.device }
    return yield* (question.offers.length > sliceLength ? screenOrRecall : screen)(requester, question)
  }),
})
