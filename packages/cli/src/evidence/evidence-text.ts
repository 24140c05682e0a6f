import type { LibraryComponent, Unresolved, VulnerabilityEvidence } from "@glacis/domain/evidence/evidence"
import type { EvidenceReport } from "@glacis/domain/evidence/report"
import { plural } from "@glacis/domain/kernel/text"
import { Array as Arrays } from "effect"
import { printable } from "../terminal/output.ts"
import { type Cell, heading, styled, table } from "../terminal/table.ts"

const indent = "  "

const section = (title: string, body: string): string => `${styled("bold", printable(title))}\n${body}`

const exploitationOf = (entry: VulnerabilityEvidence): Cell => {
  if (entry.reports_malware) return { text: "malware", style: "red" }
  if (entry.cra_actively_exploited) {
    return {
      text: `active since ${entry.first_verified_exploited}${entry.ransomware ? ", ransomware" : ""}`,
      style: "red",
    }
  }
  const notes = [
    entry.exploitation_tier === null && "unknown",
    entry.exploitation_tier === "WEAPONIZED" && "weaponized",
    entry.exploitation_tier === "POC" && "proof of concept",
    entry.cra_potentially_exploited && "predicted",
  ].filter(Boolean)
  return notes.length === 0 ? "none known" : { text: notes.join(", "), style: "yellow" }
}

const adviceOf = (component: LibraryComponent): string => {
  const { safe_upgrade_version: upgrade, cra_safe_upgrade_corroboration: corroboration } = component
  if (component.cra_vulnerabilities_truncated) {
    return `${component.vulnerabilities.length} of ${component.cra_vulnerability_total} are listed`
  }
  const { recommended_version: recommended, recommended_version_leaves: leaves = [] } = component
  const unpublished = corroboration === "exceeds_known_latest" ? ", which the registry does not have yet" : ""
  const fixedIn = `these are fixed in ${upgrade}${unpublished}`
  if (!recommended) return upgrade ? fixedIn : "no safe upgrade is known"
  const move = `move to ${recommended}${leaves.length === 0 ? "" : `, which leaves ${plural(leaves.length, "finding")}`}`
  if (recommended === upgrade) return move + unpublished
  return upgrade ? `${move}; ${fixedIn}` : move
}

const describeComponent = (component: LibraryComponent): string => {
  const rows = component.vulnerabilities.map((entry) => [
    entry.cve_id,
    entry.cvss?.toFixed(1) ?? "-",
    entry.epss === null ? "-" : `${(entry.epss * 100).toFixed(1)}%`,
    entry.cra_version_match_undetermined ? "undetermined" : (entry.fixed_version ?? "no fix"),
    exploitationOf(entry),
  ])
  const titles = heading("Vulnerability", "CVSS", "EPSS", "Fixed in", "Exploitation")
  return section(`${component.purl}: ${adviceOf(component)}`, table([titles, ...rows], indent))
}

const isExploited = ({ vulnerabilities }: LibraryComponent): boolean =>
  vulnerabilities.some((entry) => entry.cra_actively_exploited)

const isMalware = ({ vulnerabilities }: LibraryComponent): boolean =>
  vulnerabilities.some((entry) => entry.reports_malware)

const urgencyOf = (component: LibraryComponent): number => (isMalware(component) ? 2 : Number(isExploited(component)))

const explanations: Readonly<Record<Unresolved["reason"], string>> = {
  malformed_purl: "no valid package URL",
  library_intel_record_not_found: "no synced feed covers the package, or it has no exact version",
  resolution_error: "the ecosystem's advisories are not synced, or the lookup failed",
}

const listOf = (entries: ReadonlyArray<{ readonly purl: string }>): string =>
  table(
    entries.map(({ purl }) => [purl]),
    indent,
  )

const describeGaps = ({ unresolved, unchecked, gaps, broken }: EvidenceReport): ReadonlyArray<string> => {
  const byReason = Object.values(Arrays.groupBy(unresolved, ({ reason }) => reason))
  const unread = unchecked.flatMap(({ name, file, reason }) => (name === file ? [] : [[name, reason, file]]))
  const files = [
    ...broken.map(({ reason }) => `${indent}${printable(reason)}`),
    ...unchecked
      .filter(({ name, file }) => name === file)
      .flatMap(({ file, reason }) => {
        const gap = gaps.find((each) => each.file === file && each.reason === reason)
        const advice =
          gap === undefined ? [] : [gap.remedy, `To leave the file out, in .glacisignore: ${gap.ignore_line}`]
        return [`${file}: ${reason}`, ...advice.map((line) => `${indent}${line}`)].map(
          (line) => indent + printable(line),
        )
      }),
  ]
  return [
    ...byReason.map((group) => section(`Not checked: ${explanations[group[0].reason]}`, listOf(group))),
    ...(unread.length === 0 ? [] : [section("Not checked: no release of a registry", table(unread, indent))]),
    ...(files.length === 0 ? [] : [section("Not checked: files that were not read", files.join("\n"))]),
  ]
}

const describeBasis = ({ inputs, feeds }: EvidenceReport): ReadonlyArray<string> => {
  const hashes = inputs.map(({ name, sha256 }) => [sha256, name])
  const dates = feeds.map(({ name, data_date, last_success }) => [
    name,
    data_date?.slice(0, 10) ?? "-",
    last_success?.slice(0, 10) ?? "never",
  ])
  return [section("Inputs (SHA-256)", table(hashes, indent)), table([heading("Feed", "Data of", "Synced"), ...dates])]
}

/** A saved report stands alone, so the warning about its data is part of it. */
export const evidenceText = (report: EvidenceReport, warning: string | undefined): string => {
  const { components, unresolved, unchecked } = report
  const affected = components.filter(({ vulnerabilities }) => vulnerabilities.length > 0)
  const unaffected = components.filter(({ vulnerabilities }) => vulnerabilities.length === 0)
  const unreadFiles = unchecked.filter(({ name, file }) => name === file).length
  const gaps = unresolved.length + unchecked.length - unreadFiles
  const unread = unreadFiles + report.broken.length
  const malware = affected.filter(isMalware).length
  const notes = report.notes.map(({ purl, note }) => [purl, note])
  const counts = [
    `${affected.length} with vulnerabilities`,
    `${affected.filter(isExploited).length} actively exploited`,
    ...(malware === 0 ? [] : [`${malware} malware`]),
    `${unaffected.length} with none known`,
    `${gaps} not checked`,
    ...(unread === 0 ? [] : [`${plural(unread, "file")} not read`]),
    ...(report.excluded_files === 0 ? [] : [`${plural(report.excluded_files, "file")} left out`]),
  ]
  return [
    styled("bold", printable(`CRA evidence, rules ${report.rule_version}, ${report.generated_at}`)),
    ...(warning === undefined ? [] : [printable(`Warning: ${warning}`)]),
    ...describeBasis(report),
    ...affected.toSorted((a, b) => urgencyOf(b) - urgencyOf(a)).map(describeComponent),
    ...(unaffected.length === 0 ? [] : [section("No known vulnerability", listOf(unaffected))]),
    ...(notes.length === 0 ? [] : [section("Notes", table(notes, indent))]),
    ...describeGaps(report),
    `${plural(components.length + gaps, "component")}: ${counts.join(", ")}`,
  ].join("\n\n")
}
