import { calculateScore } from "@glacis/domain/intel/scoring/calculate-ps-hp"
import { explainScore, getServiceScore } from "@glacis/domain/intel/scoring/explain-score"
import { checkEnterpriseCritical } from "@glacis/domain/intel/scoring/list-categories"
import { listEnterpriseWatchlist, listHighProfile } from "@glacis/domain/intel/scoring/list-scored"
import { Schema } from "effect"
import { bullets, clauses, type Markdown, md, paragraphs, sentences } from "../../table/markdown.ts"
import { pageText } from "../../table/page-text.ts"
import { tool } from "../../table/tool.ts"
import { byCveId, cveIdField, gist, pageHints, severityText } from "../cve/cve-text.ts"
import { scoreText, urgencyText } from "./score-text.ts"

type ScoredCve = (typeof listHighProfile.output.Type)["items"][number]

const scoredLine = (cve: ScoredCve): Markdown => {
  const facts = clauses(urgencyText(cve), severityText(cve), cve.in_kev && md`**in CISA KEV**`)
  return md`${cve.cve_id}: ${facts}. ${gist(cve.description)}`
}

const categoryHint = "A category of the watchlist, such as network_edge, identity or backup"

const serviceScore = tool("get_service_score", getServiceScore, {
  description: "Give a CVE's PS-HP urgency score, from 0 to 100, with its reasons. Tier 1 is the most urgent.",
  input: Schema.Struct({ ...getServiceScore.input.fields, ...cveIdField }),
  hints: {
    ...byCveId.hints,
    include_rationale: "False leaves out the written rationale of the pro and enterprise tiers",
  },
  text: (score) => paragraphs(md`## ${score.cve_id}`, scoreText(score)),
})

const highProfile = tool("get_high_profile_cves", listHighProfile, {
  description: "List the CVEs that most need attention, the most urgent first.",
  hints: { tier: "1 urgent, 2 elevated, 3 monitor", enterprise_category: categoryHint, ...pageHints },
  text: (page, { offset }) => pageText(md`High-profile CVEs`, page, offset, scoredLine),
})

const watchlist = tool("get_enterprise_watchlist", listEnterpriseWatchlist, {
  description: "List the CVEs in products that enterprises depend on, the most urgent first.",
  hints: { category: categoryHint, ...pageHints },
  text: (page, { offset }) => pageText(md`CVEs in watched products`, page, offset, scoredLine),
})

const enterpriseCritical = tool("check_enterprise_critical", checkEnterpriseCritical, {
  description: "Say whether a product is on the enterprise watchlist. This says nothing of its vulnerabilities.",
  hints: { vendor: "As CPE names it, such as fortinet", product: "As CPE names it, such as fortios" },
  text: ({ vendor, product, is_enterprise_critical, category, risk_weight }) =>
    sentences(
      md`${vendor} ${product} is ${is_enterprise_critical ? md`**on**` : md`not on`} the enterprise watchlist.`,
      category && md`Category: ${category}.`,
      typeof risk_weight === "number" && md`Risk weight: ${risk_weight}.`,
    ),
})

const customScore = tool("calculate_custom_service_score", calculateScore, {
  description:
    "Calculate the PS-HP urgency score for given inputs, as for a flaw without a CVE or a what-if. " +
    "What is left out counts as unknown and adds nothing. Needs the enterprise tier.",
  input: Schema.Struct({ ...calculateScore.input.fields, cvss: Schema.requiredKey(calculateScore.input.fields.cvss) }),
  hints: {
    cvss: "The CVSS base score",
    epss: "The EPSS probability",
    in_kev: "Whether CISA lists it as exploited",
    has_ransomware: "Whether ransomware uses it",
    exploit_status: "The most mature exploit",
    vendor: "With product, to look it up on the enterprise watchlist",
    product: "As CPE names it",
    github_repositories: "How many repositories hold a proof of concept",
    github_stars: "Their stars",
    github_forks: "Their forks",
    bugbounty_reports: "How many bug bounty reports name it",
  },
  access: { minTier: "enterprise" },
  text: scoreText,
})

const explanation = tool("explain_score_components", explainScore, {
  description: "Show the evidence behind each component of a CVE's PS-HP score. Needs the enterprise tier.",
  ...byCveId,
  text: (score) => {
    const values = new Map(Object.entries(score.components ?? {}))
    return paragraphs(
      md`## ${score.cve_id}: ${urgencyText(score)}`,
      bullets(Object.entries(score.component_evidence).map(([name, why]) => md`${name} ${values.get(name)}: ${why}`)),
      score.executive_summary && md`Advice: ${score.executive_summary}`,
    )
  },
})

export const scoringTools = [serviceScore, highProfile, watchlist, enterpriseCritical, customScore, explanation]
