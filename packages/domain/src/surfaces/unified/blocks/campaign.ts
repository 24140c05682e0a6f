import { Clock, Effect } from "effect"
import { campaignsOf, malwareCampaigns } from "../../../intel/malware/campaigns.ts"
import { mayBeMalware } from "../../../intel/malware/malware-facts.ts"
import { dayOf, daysBetween } from "../../../kernel/days.ts"
import { advisorySource } from "../../../sync/coverage.ts"
import { isDerived } from "../../../sync/derivation.ts"
import type { Blocks, DecayPhase } from "../expanded.ts"
import { ascending } from "../malware-details.ts"
import { compromisedIn, type PackageSubject } from "../subject.ts"
import { BlockUnavailable, type Composed } from "./block.ts"

/**
 * Reports this many days apart or less count as one incident, since an attack is reported version by version and feed
 * by feed.
 */
const sameIncidentDays = 30

/** The day on which each incident began, given the ascending days of the reports. */
export const incidentsOf = (days: ReadonlyArray<string>): ReadonlyArray<string> =>
  days.filter((day, index) => {
    const previous = days[index - 1]
    return previous === undefined || daysBetween(previous, day) > sameIncidentDays
  })

const phaseOf = (days: number): typeof DecayPhase.Type => {
  if (days <= 30) return "acute"
  if (days <= 180) return "recent"
  return days <= 730 ? "fading" : "historical"
}

const isCompromised = (subject: PackageSubject): boolean | null => {
  if (subject.isLibrary) return compromisedIn(subject).length > 0
  if (subject.standing?.verdict === "MALICIOUS") return true
  return mayBeMalware(subject.examined.facts) ? null : false
}

export const campaignBlock = Effect.fnUntraced(function* (subject: PackageSubject) {
  if (!isDerived(subject.coverage, malwareCampaigns.name)) return yield* new BlockUnavailable()
  const campaigns = campaignsOf(subject.examined.dossier)
  const today = dayOf(yield* Clock.currentTimeMillis)
  const reportDays = ascending(compromisedIn(subject).flatMap(({ observedAt }) => observedAt?.slice(0, 10) ?? []))
  const incidents = incidentsOf(reportDays)
  const lastDay = reportDays.at(-1)
  const daysSince = lastDay === undefined ? null : Math.max(0, daysBetween(lastDay, today))
  const compromised = isCompromised(subject)
  return {
    block: {
      compromised,
      campaigns: campaigns.map(({ name, firstSeen, tags }) => ({ name, date: firstSeen, severity: "CRITICAL", tags })),
      campaign_threat_actor: campaigns.findLast(({ threatActor }) => threatActor !== null)?.threatActor ?? null,
      repeat_offender: incidents.length > 1,
      repeat_offender_reason: incidents.length > 1 ? `Separate incidents began on ${incidents.join(", ")}` : null,
      incident_count_365d: incidents.filter((day) => daysBetween(day, today) <= 365).length,
      days_since_last_incident: daysSince,
      decay_phase: daysSince === null ? null : phaseOf(daysSince),
    },
    feeds: [advisorySource(subject.identity.ecosystem)],
    notes: [compromised === false && reportDays.length > 0 && "The incidents concern other releases of this package."],
  } satisfies Composed<Blocks["campaign"]>
})
