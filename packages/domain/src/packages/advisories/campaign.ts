import { addDays, dayOf } from "../../kernel/days.ts"

export interface ReportedIndicator {
  /** In the singular, as a scan has it: `url`, `domain`, `ip`, or another that the feed uses. */
  readonly type: string
  readonly value: string
}

/** Malware reports that name the same campaign or share indicators. Nothing in it is an indicator's value. */
export interface Campaign {
  readonly name: string
  /** The days of its first and last report. */
  readonly firstSeen: string
  readonly lastSeen: string
  readonly threatActor: string | null
  /** What ties its reports together, and the ecosystems that they hit. */
  readonly tags: ReadonlyArray<string>
}

/** What a malware report says beyond the verdict. */
export interface ReportTrace {
  readonly campaign: Campaign | null
  /** For the internal plane alone. */
  readonly indicators: ReadonlyArray<ReportedIndicator>
}

export const activeForDays = 90

export const isActive = ({ lastSeen }: Campaign, now: number): boolean => addDays(lastSeen, activeForDays) >= dayOf(now)
