import type { Action } from "../policy/action.ts"
import type {
  AlertedVerdict,
  DigestNotice,
  ExceptionNotice,
  FeedNotice,
  StaleDataNotice,
  VerdictNotice,
  WordedNotice,
} from "./notice.ts"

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

const exceptionWording = ({ data }: ExceptionNotice, requester: string | null): Wording => ({
  title: oneLine(`Exception requested: ${data.package}@${data.version ?? "*"} (${data.ecosystem ?? "no ecosystem"})`),
  lines: [
    `${requester ?? "The operator"} asks for ${requester === data.for ? "themselves" : data.for}: ${data.reason}`,
    `Decide it under Exceptions in the console, or with: glacis exception approve ${data.exception_id}`,
  ].map(oneLine),
})

export const headlineOf = ({ action, package: name, version, ecosystem }: AlertedVerdict): string =>
  oneLine(`${headlines[action]}: ${name}@${version} (${ecosystem})`)

const originLines = (
  { build_context }: Pick<AlertedVerdict, "build_context">,
  requester: string | null,
): ReadonlyArray<string> => [
  ...(requester === null ? [] : [`Asked for by ${requester}`]),
  ...Object.entries(build_context).flatMap(([name, value]) => (value ? [`${name}: ${value}`] : [])),
]

const isUnqueuedHold = (data: VerdictNotice["data"]): boolean =>
  data.action === "require_approval" && !("approval_id" in data)

const verdictWording = ({ data }: VerdictNotice, requester: string | null): Wording => {
  const { findings } = data
  const more = findings.length > shownFindings ? ` and ${findings.length - shownFindings} more` : ""
  const lines = [
    data.reason,
    ...(findings.length === 0 ? [] : [`Advisories: ${findings.slice(0, shownFindings).join(", ")}${more}`]),
    ...originLines(data, requester),
    ...("approval_id" in data ? [`Approval: ${data.approval_id}`] : []),
    ...(isUnqueuedHold(data) ? [heldWithoutQueue] : []),
  ]
  return { title: headlineOf(data), lines: lines.map(oneLine) }
}

const digestWording = ({ data }: DigestNotice, requester: string | null): Wording => {
  const { counts, gravest } = data
  const total = counts.reduce((sum, { count }) => sum + count, 0)
  const lines = [
    counts.map(({ action, count }) => `${headlines[action]}: ${count}`).join(", "),
    ...originLines(data, requester),
    ...gravest.map(
      (verdict) =>
        `${headlineOf(verdict)} · ${verdict.reason}${"approval_id" in verdict ? ` · Approval: ${verdict.approval_id}` : ""}`,
    ),
    ...(total > gravest.length ? [`The other ${total - gravest.length} are in the audit log.`] : []),
    ...(gravest.some(isUnqueuedHold)
      ? ["For a hold without an approval, whoever needs it can ask for an exception."]
      : []),
  ]
  return { title: `${gravest.slice(0, 1).map(headlineOf)} and ${total - 1} more`, lines: lines.map(oneLine) }
}

const staleDataWording = ({ data: { gaps } }: StaleDataNotice): Wording => ({
  title: "Packages are being judged on data that is not current",
  lines: [
    ...gaps.map(({ reason, remedy = "" }) => oneLine(`Cause: ${reason}. ${remedy}`.trim())),
    "This is sent once a day, in the place of a warning on each package.",
  ],
})

/** The notice in plain text, for people. `requester` names the user or the device. */
export const wordingOf = (notice: WordedNotice, requester: string | null): Wording => {
  switch (notice.type) {
    case "feeds.alert":
      return feedWording(notice)
    case "firewall.exception_requested":
      return exceptionWording(notice, requester)
    case "firewall.digest":
      return digestWording(notice, requester)
    case "firewall.stale_data":
      return staleDataWording(notice)
    case "firewall.test":
      return { title: "A test of this target", lines: ["An admin sent this to see that Glacis's alerts arrive here."] }
    default:
      return verdictWording(notice, requester)
  }
}
