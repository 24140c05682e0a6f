import type { Action } from "../policy/action.ts"
import type { AdvisedGap } from "../policy/gaps/gaps.ts"

/** A verdict on one release, as its receivers see it. */
export interface AlertedVerdict {
  readonly package: string
  readonly version: string
  readonly ecosystem: string
  readonly action: Action
  readonly reason: string
  readonly matching_rules: ReadonlyArray<{ readonly rule_id: string; readonly name: string }>
  readonly findings: ReadonlyArray<string>
  readonly org_id: string
  readonly user_id: string
  readonly device_id: string | null
  readonly build_context: Readonly<Record<string, string>>
}

export type VerdictNotice =
  | { readonly type: "firewall.alert"; readonly data: AlertedVerdict }
  | { readonly type: "firewall.approval_requested"; readonly data: AlertedVerdict & { readonly approval_id: string } }

/** The verdicts of one call, for chat and mail. */
export interface DigestNotice {
  readonly type: "firewall.digest"
  readonly data: Pick<AlertedVerdict, "org_id" | "user_id" | "device_id" | "build_context"> & {
    /** Of all the verdicts, the gravest action first. */
    readonly counts: ReadonlyArray<{ readonly action: Action; readonly count: number }>
    readonly gravest: ReadonlyArray<VerdictNotice["data"]>
  }
}

/** Sent once, in place of a warning for each package that was checked against stale data. */
export interface StaleDataNotice {
  readonly type: "firewall.stale_data"
  readonly data: { readonly org_id: string; readonly gaps: ReadonlyArray<AdvisedGap> }
}

interface TestNotice {
  readonly type: "firewall.test"
  readonly data: { readonly org_id: string }
}

export interface FeedNews {
  readonly source: string
  readonly state: "stale" | "failing" | "ok"
  readonly detail: string
}

/** For the operator, at the targets that the server's settings name. */
export interface FeedNotice {
  readonly type: "feeds.alert"
  readonly data: { readonly feeds: ReadonlyArray<FeedNews> }
}

/** For those who can decide an exception request. */
export interface ExceptionNotice {
  readonly type: "firewall.exception_requested"
  readonly data: {
    readonly exception_id: string
    readonly package: string
    readonly version: string | null
    readonly ecosystem: string | null
    readonly scope: string
    /** The name of the user, team or device that it is for. */
    readonly for: string
    readonly reason: string
    readonly org_id: string
    readonly user_id: string
  }
}

/** What people read. */
export type WordedNotice = VerdictNotice | DigestNotice | StaleDataNotice | TestNotice | FeedNotice | ExceptionNotice

/** What the outbox holds. Each channel words a verdict in its own way; a callback's data is posted as it is. */
export type Notice = WordedNotice | { readonly type: "callback"; readonly data: unknown }
