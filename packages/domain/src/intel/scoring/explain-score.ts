import { Effect, Record as Records, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { open, visibleFrom } from "../../kernel/shaping/visibility.ts"
import { plural } from "../../kernel/text.ts"
import { findCves } from "../cve/list-cves.ts"
import type { PsHpComponent } from "./formulas/ps-hp.ts"
import { weights } from "./formulas/weights.ts"
import { forScoreReaders, getScore } from "./list-scored.ts"
import { type Rating, rateCves } from "./score-cves.ts"

const Weights = Schema.Record(Schema.String, Schema.Finite)

/** The score as the tool interface gives it: with the weights for the internal plane, and the rationale on request. */
export const getServiceScore = useCase({
  name: "getServiceScore",
  summary: "Show a CVE's PS-HP score and its breakdown",
  policy: forScoreReaders,
  input: Schema.Struct({ ...getScore.input.fields, include_rationale: Schema.optionalKey(Schema.Boolean) }),
  output: Schema.Struct({ ...getScore.output.fields, ...visibleFrom("internal", { weights: Weights }) }),
  run: Effect.fnUntraced(function* ({ cve_id, include_rationale = true }, call) {
    const score = yield* getScore.run({ cve_id }, call)
    const { hp_rationale, ...withoutRationale } = score
    return { ...(include_rationale ? score : withoutRationale), weights: weights.psHp }
  }),
})

const evidenceOf = ({ rated: { inputs, absent }, watched }: Rating): Readonly<Record<PsHpComponent, string>> => {
  const { cvss, epss, inKev, seenByHoneypots, exploitStatus, ransomware, github, bugBountyReports = 0 } = inputs
  const witnessed = seenByHoneypots ? "Seen by honeypots, but not in CISA KEV" : "Not in CISA KEV"
  const known: Record<PsHpComponent, string> = {
    cvss: `CVSS base score of ${cvss}`,
    epss: `EPSS probability of ${epss}`,
    kev: inKev ? "Listed in CISA KEV" : witnessed,
    exploit: `Most mature exploit: ${exploitStatus}`,
    ransomware: ransomware ? "Used in ransomware campaigns" : "No feed ties it to ransomware",
    enterprise: watched
      ? `${watched.vendor} ${watched.product} is on the watchlist, under ${watched.category}`
      : "None of its products is on the watchlist",
    github: `${plural(github?.repositories ?? 0, "repository", "repositories")} on GitHub, with ${plural(github?.stars ?? 0, "star")}`,
    bugbounty: plural(bugBountyReports, "bug bounty report"),
  }
  return Records.map(known, (text, name) => (absent.includes(name) ? "Unknown: no feed supplies it" : text))
}

export const explainScore = useCase({
  name: "explainScore",
  summary: "Show the evidence behind each component of a CVE's PS-HP score",
  policy: { ...forScoreReaders, minTier: "enterprise" },
  input: getScore.input,
  output: Schema.Struct({
    ...getServiceScore.output.fields,
    ...open({ component_evidence: Schema.Record(Schema.String, Schema.String) }),
  }),
  run: Effect.fnUntraced(function* (input, call) {
    const score = yield* getServiceScore.run(input, call)
    const rating = (yield* rateCves(yield* findCves([score.cve_id]))).get(score.cve_id)
    return { ...score, component_evidence: rating === undefined ? {} : evidenceOf(rating) }
  }),
})
