import { checkPackages } from "@glacis/domain/firewall/check-packages"
import type { Action } from "@glacis/domain/policy/action"
import { isBlockedMalware } from "@glacis/domain/policy/advice"
import type { EvaluationResult, FindingView } from "@glacis/domain/policy/evaluation-result"
import {
  bullets,
  clauses,
  firstOf,
  lines,
  type Markdown,
  md,
  paragraphs,
  sentences,
  series,
} from "../table/markdown.ts"
import { sampleWarning } from "../table/page-text.ts"
import { tool } from "../table/tool.ts"
import { moveText } from "./advice-text.ts"

const verdicts: Readonly<Record<Action, Markdown>> = {
  block: md`**Blocked: do not install**`,
  require_approval: md`**Held: do not install until a person approves**`,
  warn: md`**Allowed with a warning**`,
  audit: md`Allowed, and logged`,
  allow: md`Allowed`,
}

const findingLine = (finding: FindingView): Markdown =>
  md`${finding.id}: ${clauses(
    finding.malware ? md`**malware**` : md`severity ${finding.severity}`,
    finding.actively_exploited && md`**actively exploited**`,
    finding.undetermined && md`may or may not apply`,
    finding.fixed_version === null ? md`no fix` : md`fixed in ${finding.fixed_version}`,
  )}. ${finding.summary}`

const resultText = (result: EvaluationResult): Markdown => {
  const { registry } = result.trust_context
  const gaps = result.unchecked ? [result.unchecked] : (result.gaps?.map(({ reason }) => reason) ?? [])
  const unknown = new Set(result.unknown_conditions?.flatMap(({ conditions }) => conditions))
  return lines(
    sentences(
      md`${result.package} ${result.version} (${result.ecosystem}): ${verdicts[result.action]}.`,
      result.decided_by && md`Reason: ${result.decided_by.reason}.`,
      gaps.length && md`**Not checked**, so not known to be safe: ${gaps.join("; ")}.`,
      registry === "unknown_package" && md`**The registry has no such package.**`,
      registry === "unknown_version" && md`**The registry has no such version.**`,
      unknown.size && md`Facts that the rules lacked: ${series([...unknown])}.`,
      moveText(result),
      isBlockedMalware(result) && md`If it was ever installed, tell the user to treat that machine as compromised.`,
    ),
    bullets(firstOf(result.findings ?? [], 3, findingLine)),
  )
}

export const firewallTools = [
  tool("check_packages", checkPackages, {
    description:
      "Ask the organisation's package firewall whether exact versions may be installed. Call it before you add or " +
      "upgrade a dependency. Gives each one's verdict, the reason, its malware and vulnerability findings, and a " +
      "version to move to. Refusals are logged, and a held package asks for approval.",
    hints: {
      packages: "Each with its ecosystem (npm, PyPI, Maven, Go, crates.io and others), its name and one exact version",
    },
    flag: "enable_extended_fields",
    writes: true,
    text: (reply) =>
      paragraphs(
        sampleWarning(reply),
        reply.stale_ecosystems?.length && md`**The data is out of date** for ${series(reply.stale_ecosystems)}.`,
        bullets(reply.results.map(resultText)),
        reply.approval_ids.length && md`Waiting for approval: ${series(reply.approval_ids)}.`,
      ),
  }),
]
