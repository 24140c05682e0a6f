import { Program, Provider } from "@glacis/domain/intel/cve/attribution/ai-names"
import { listAiAttributedCves } from "@glacis/domain/intel/cve/attribution/list-ai-attributed"
import { listThreatActorsByCve } from "@glacis/domain/intel/exploitation/list-threat-actors"
import { getCveIntelligence } from "@glacis/domain/intel/scoring/cve-intelligence"
import { searchScoredCves } from "@glacis/domain/intel/scoring/search-scored"
import { Schema } from "effect"
import { bullets, clauses, md, paragraphs, quoted, series } from "../../table/markdown.ts"
import { pageText, sampleWarning } from "../../table/page-text.ts"
import { tool } from "../../table/tool.ts"
import { scoreText } from "../scoring/score-text.ts"
import { byCveId, cveLine, epssText, gist, kevText, pageHints, severityText } from "./cve-text.ts"

const searchCves = tool("search_cves", searchScoredCves, {
  description:
    "Search CVEs by text and filters, newest year first. All given filters must hold. " +
    "It reads descriptions, and cannot tell whether a version of a package is affected.",
  hints: {
    query: "The start of a CVE id, or one phrase that the description holds, such as log4j",
    year: "The year in the CVE's id",
    severity: "By CVSS",
    kev_only: "True for only those that CISA lists as exploited",
    ps_hp_min: "The lowest PS-HP urgency score",
    ps_hp_tier: "1 urgent, 2 elevated, 3 monitor",
    enterprise_watchlist: "True for only those in products on the enterprise watchlist",
    ...pageHints,
  },
  text: (page, { offset }) => pageText(md`Matching CVEs`, page, offset, cveLine),
})

const cveIntelligence = tool("get_cve_intelligence", getCveIntelligence, {
  description: "Look up one CVE: description, severity, exploitation, affected products, and how urgent it is.",
  ...byCveId,
  text: (cve) =>
    paragraphs(
      sampleWarning(cve),
      md`## ${cve.cve_id}`,
      quoted(cve.description, 1200),
      bullets([
        cve.status === "Rejected" && md`**Rejected**: this id names no vulnerability`,
        md`Severity: ${clauses(severityText(cve), cve.cvss_vector && quoted(cve.cvss_vector))}`,
        md`Exploitation: ${clauses(kevText(cve), cve.ransomware && md`**used by ransomware**`, epssText(cve.epss))}`,
        md`Published: ${cve.published?.slice(0, 10)}`,
        cve.cwe_ids.length > 0 && md`Weaknesses: ${series(cve.cwe_ids)}`,
        cve.products?.length && md`Products: ${series(cve.products.map((one) => `${one.vendor} ${one.product}`))}`,
        cve.remediation && md`Remediation: ${cve.remediation}`,
        cve.references.length > 0 && md`References: ${series(cve.references, 3)}`,
      ]),
      cve.service_score && scoreText(cve.service_score),
      cve.service_score === null && md`It has no PS-HP score. That is unknown urgency, not low urgency.`,
    ),
})

const threatActors = tool("get_threat_actors_by_cve", listThreatActorsByCve, {
  description: "List the threat actors and ransomware groups that feeds tie to a CVE.",
  ...byCveId,
  access: { minTier: "registered" },
  text: ({ cve_id, items }) =>
    items.length === 0
      ? md`No feed ties a group to ${cve_id}. It may be exploited all the same: see get_cve_intelligence.`
      : paragraphs(
          md`Groups tied to ${cve_id}: ${items.length}.`,
          bullets(
            items.map(({ name, kind, country, aliases, basis, source }) => {
              const about = clauses(
                md`${kind}`,
                country && md`${country}`,
                aliases.length && md`also ${series(aliases, 3)}`,
              )
              const tie = basis === "reported_use" ? md`reported to use it` : md`only mentioned with it`
              return md`${name} (${about}): ${tie}, by ${source}`
            }),
          ),
        ),
})

const aiAttributed = tool("get_ai_attributed_cves", listAiAttributedCves, {
  description: "List the CVEs whose discovery is credited to an AI system or its maker, newest first.",
  input: Schema.Struct({
    ...listAiAttributedCves.input.fields,
    provider: Schema.optionalKey(Schema.Array(Provider).check(Schema.isMaxLength(20))),
    program: Schema.optionalKey(Schema.Array(Program).check(Schema.isMaxLength(20))),
  }),
  hints: {
    provider: "Any of these makers",
    program: "Any of these research programs",
    min_confidence_tier: "How sure the attribution must be, from 1 (least) to 3",
    min_cvss: "The lowest CVSS score",
    since: "The earliest day of discovery, as YYYY-MM-DD",
    cursor: "The next_cursor of the page before",
    limit: "How many to return; 50 by default",
  },
  text: ({ items, total, next_cursor }) =>
    paragraphs(
      md`CVEs credited to AI: ${total}.`,
      bullets(
        items.map((cve) => {
          const finder = clauses(md`${cve.provider}`, cve.program && md`${cve.program}`)
          return md`${cve.cve_id}: ${severityText(cve)}, ${finder}, ${cve.discovered_date}. ${gist(cve.description)}`
        }),
      ),
      next_cursor && md`For more, call again with cursor ${next_cursor}.`,
    ),
})

export const cveTools = [searchCves, cveIntelligence, threatActors, aiAttributed]
