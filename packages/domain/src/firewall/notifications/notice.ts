import type { Action } from "../action.ts"

/** A verdict on one release, as its receivers see it. */
export interface Verdict {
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

type VerdictNotice =
  | { readonly type: "firewall.alert"; readonly data: Verdict }
  | { readonly type: "firewall.approval_requested"; readonly data: Verdict & { readonly approval_id: string } }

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
export type WordedNotice = VerdictNotice | FeedNotice | ExceptionNotice

/** What the outbox holds. Each channel words a verdict in its own way; a callback's data is posted as it is. */
export type Notice = WordedNotice | { readonly type: "callback"; readonly data: unknown }

export interface Wording {
  readonly title: string
  readonly lines: ReadonlyArray<string>
}

const headlines: Readonly<Record<Action, string>> = {
  block: "Blocked",
  require_approval: "Needs approval",
  warn: "Warning",
  audit: "Audited",
  allow: "Allowed",
}

const heldWithoutQueue = "No approval was queued for it. Whoever needs it can ask for an exception."

const shownFindings = 10

/** A name from a lockfile must not start a line of its own, nor reorder what is shown. */
const oneLine = (text: string): string => text.replace(/[\p{Cc}\p{Cf}\u2028\u2029]+/gu, " ")

const feedWording = ({ data: { feeds } }: FeedNotice): Wording => {
  const ailing = feeds.filter(({ state }) => state !== "ok")
  const names = (ailing.length > 0 ? ailing : feeds).map(({ source }) => source).join(", ")
  return {
    title: `${ailing.length > 0 ? "Feeds need attention" : "Feeds have recovered"}: ${names}`,
    lines: feeds.map(({ source, detail }) => oneLine(`${source}: ${detail}`)),
  }
}

const exceptionWording = ({ data }: ExceptionNotice, asker: string | null): Wording => ({
  title: oneLine(`Exception requested: ${data.package}@${data.version ?? "*"} (${data.ecosystem ?? "no ecosystem"})`),
  lines: [
    `${asker ?? "The operator"} asks for ${asker === data.for ? "themselves" : data.for}: ${data.reason}`,
    `Decide it under Exceptions in the console, or with: glacis exception approve ${data.exception_id}`,
  ].map(oneLine),
})

/** The notice in plain text, for people. `asker` names the user or the device. */
export const wordingOf = (notice: WordedNotice, asker: string | null): Wording => {
  if (notice.type === "feeds.alert") return feedWording(notice)
  if (notice.type === "firewall.exception_requested") return exceptionWording(notice, asker)
  const { data } = notice
  const { findings, build_context } = data
  const more = findings.length > shownFindings ? ` and ${findings.length - shownFindings} more` : ""
  const lines = [
    data.reason,
    ...(findings.length === 0 ? [] : [`Advisories: ${findings.slice(0, shownFindings).join(", ")}${more}`]),
    ...(asker === null ? [] : [`Asked for by ${asker}`]),
    ...Object.entries(build_context).map(([name, value]) => `${name}: ${value}`),
    ...("approval_id" in data ? [`Approval: ${data.approval_id}`] : []),
    ...(notice.type === "firewall.alert" && data.action === "require_approval" ? [heldWithoutQueue] : []),
  ]
  const title = `${headlines[data.action]}: ${data.package}@${data.version} (${data.ecosystem})`
  return { title: oneLine(title), lines: lines.map(oneLine) }
}
