import { checkPackages } from "@glacis/domain/firewall/check-packages"
import { requestOwnException } from "@glacis/domain/firewall/exceptions/request-own-exception"
import { suggestVersion } from "@glacis/domain/firewall/suggest-version"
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
import { moveText, verdicts } from "./advice-text.ts"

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

const asFirewallTool = { flag: "enable_extended_fields", needsTenant: true } as const

export const firewallTools = [
  tool("check_packages", checkPackages, {
    description:
      "Ask the organisation's package firewall whether exact versions may be installed. Call it before you add or " +
      "upgrade a dependency. Gives each one's verdict, the reason, its malware and vulnerability findings, and a " +
      "version to move to. Refusals are logged, and a held package asks for approval.",
    hints: {
      packages:
        "Each a package URL such as pkg:npm/chalk@5.6.2, or an object with its ecosystem (npm, PyPI, Maven, Go, " +
        "crates.io and others), its name and one exact version",
      look_only: "Set when nothing will be installed: then nothing is logged, and no approval is asked for",
    },
    ...asFirewallTool,
    writes: true,
    text: (reply) =>
      paragraphs(
        sampleWarning(reply),
        reply.stale_ecosystems?.length && md`**The data is out of date** for ${series(reply.stale_ecosystems)}.`,
        bullets(reply.results.map(resultText)),
        reply.approval_ids.length && md`Waiting for approval: ${series(reply.approval_ids)}.`,
      ),
  }),
  tool("suggest_version", suggestVersion, {
    description:
      "Choose the version of a package to use: the newest stable one that the firewall allows, without a known finding " +
      "if its major version has one. Given the version in use, it gives the nearest such one. " +
      "It judges the package alone, not its dependencies.",
    hints: {
      package: "A package URL such as pkg:npm/express, or a name",
      ecosystem: "Needed with a name: npm, PyPI, Maven, Go, crates.io and others",
      version: "The exact version in use, if there is one",
    },
    ...asFirewallTool,
    text: ({ name, suggested, passed_over, known_from, unknown_package, ...reply }) =>
      paragraphs(
        sampleWarning(reply),
        unknown_package && md`**The registry has no such package.** Check the name.`,
        suggested === null
          ? md`**No version of ${name} can be suggested.**`
          : lines(
              suggested.findings?.length
                ? md`Use ${suggested.version} only if its findings are acceptable: no usable version near it is known to be free of them.`
                : md`Use ${suggested.version}.`,
              resultText({ ...suggested, recommended_version: "" }),
            ),
        passed_over.length &&
          lines(md`Passed over:`, bullets(firstOf(passed_over, 5, ({ version, reason }) => md`${version}: ${reason}`))),
        known_from === "advisories" &&
          !unknown_package &&
          md`The registry's list is not at hand, so only versions that advisories name were weighed. Ask check_packages about any other.`,
      ),
  }),
  tool("request_exception", requestOwnException, {
    description:
      "Ask an admin to allow one release that the firewall refused, for the user whom you work for. Call it only " +
      "when the user wants that and no other version will do. The release stays refused until a person approves.",
    hints: {
      package: "A package URL with a version, such as pkg:npm/chalk@5.6.2, or a name",
      ecosystem: "Needed with a name",
      version: "Needed with a name",
      reason: "Why it is needed, for the admin to read",
      expires_days: "How long the exception should last (default: 90)",
    },
    access: { accepts: ["mcp", "fetch", "session"] },
    ...asFirewallTool,
    writes: true,
    text: ({ id, package_name, package_version }) =>
      md`Request ${id} for ${package_name} ${package_version} is pending. **Do not install it** until a person approves, which check_packages will show.`,
  }),
]
