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

export type VerdictNotice =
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

/** What the outbox holds. Each channel words a verdict in its own way; a callback's data is posted as it is. */
export type Notice = VerdictNotice | FeedNotice | { readonly type: "callback"; readonly data: unknown }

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

/** The notice in plain text, for people. `asker` names the user or the device. */
export const wordingOf = (notice: VerdictNotice | FeedNotice, asker: string | null): Wording => {
  if (notice.type === "feeds.alert") return feedWording(notice)
  const { data } = notice
  const { findings, build_context } = data
  const more = findings.length > shownFindings ? ` and ${findings.length - shownFindings} more` : ""
  const lines = [
    data.reason,
    ...(findings.length === 0 ? [] : [`Advisories: ${findings.slice(0, shownFindings).join(", ")}${more}`]),
    ...(asker === null ? [] : [`Asked for by ${asker}`]),
    ...Object.entries(build_context).map(([name, value]) => `${name}: ${value}`),
    ...("approval_id" in data ? [`Approval: ${data.approval_id}`] : []),
  ]
  const title = `${headlines[data.action]}: ${data.package}@${data.version} (${data.ecosystem})`
  return { title: oneLine(title), lines: lines.map(oneLine) }
}
