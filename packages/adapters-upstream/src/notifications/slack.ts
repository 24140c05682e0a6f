import { digestBlockPrefix, slackText } from "@glacis/domain/firewall/approvals/slack-buttons"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { Text } from "@glacis/domain/kernel/text"
import type { WordedNotice } from "@glacis/domain/notifications/notice"
import { DeliveryFailed } from "@glacis/domain/notifications/notifier"
import { headlineOf, wordingOf } from "@glacis/domain/notifications/wording"
import { Array as Arrays, Effect, Record as Records, Redacted, Schema } from "effect"
import { destinationOf, isListed } from "../web/address-guard.ts"
import { fetchText } from "../web/outbound.ts"
import type { NotificationSettings, SlackSettings } from "./settings.ts"

const slackApi = "https://slack.com/api"
const maxSectionLength = 3000

const section = (text: string) => ({
  type: "section",
  text: { type: "plain_text", text: slackText(text).slice(0, maxSectionLength), emoji: false },
})

const button = (action_id: "approve" | "deny", label: string, style: string, value: string) => ({
  type: "button",
  action_id,
  style,
  value,
  text: { type: "plain_text", text: label },
})

const buttons = (approvalId: string) => ({
  type: "actions",
  elements: [button("approve", "Approve", "primary", approvalId), button("deny", "Deny", "danger", approvalId)],
})

const approvalBlocks = (notice: WordedNotice): ReadonlyArray<object> => {
  if (notice.type === "firewall.approval_requested") return [buttons(notice.data.approval_id)]
  return (notice.type === "firewall.digest" ? notice.data.gravest : []).flatMap((verdict) =>
    "approval_id" in verdict
      ? [
          section(headlineOf(verdict)),
          { ...buttons(verdict.approval_id), block_id: digestBlockPrefix + verdict.approval_id },
        ]
      : [],
  )
}

const linesInSection = 6

/** An approval gets buttons when their presses can be received. */
export const slackMessage = (slack: SlackSettings, notice: WordedNotice, requester: string | null) => {
  const { title, lines } = wordingOf(notice, requester)
  // Cut one by one, so that a long line does not push the next ones out of their section.
  const cut = lines.map((line) => line.slice(0, maxSectionLength / linesInSection - 1))
  const body = Arrays.chunksOf(cut, linesInSection).map((chunk) => section(chunk.join("\n")))
  return {
    text: slackText(title),
    mrkdwn: false,
    unfurl_links: false,
    blocks: [section(title), ...body, ...(slack.signingSecret === undefined ? [] : approvalBlocks(notice))],
  }
}

const Answer = Schema.Struct({
  ok: Schema.Boolean,
  error: Schema.optionalKey(Schema.String),
  team_id: Schema.optionalKey(Schema.String),
  user: Schema.optionalKey(Schema.Unknown),
})

const User = Schema.Struct({
  team_id: Schema.String,
  deleted: Schema.optionalKey(Schema.Literal(false)),
  is_email_confirmed: Schema.optionalKey(Schema.Literal(true)),
  profile: Schema.Struct({ email: Text(254) }),
})

const finalErrors = new Set(["channel_not_found", "is_archived", "invalid_blocks", "user_not_found"])

const failure = (detail: string, final = false): DeliveryFailed =>
  new DeliveryFailed({ detail: `Slack: ${detail}`, final })

/** As a form, which every method takes; JSON is for some only. */
const callSlack = Effect.fnUntraced(function* (
  settings: NotificationSettings,
  method: string,
  fields: Readonly<Record<string, unknown>>,
) {
  const { apiUrl, botToken } = settings.slack
  if (botToken === undefined) return yield* failure("GLACIS_SLACK_BOT_TOKEN is not set", true)
  if (settings.offline && apiUrl === undefined && !isListed(settings.allowances, destinationOf(new URL(slackApi)))) {
    return yield* failure("not contacted while offline", true)
  }
  const form = Records.map(fields, (value) => (typeof value === "string" ? value : JSON.stringify(value)))
  const { status, text } = yield* Effect.tryPromise({
    try: async (signal) => {
      const response = await fetchText(`${(apiUrl ?? slackApi).replace(/\/+$/, "")}/${method}`, {
        method: "POST",
        silenceMillis: 15_000,
        headers: {
          authorization: `Bearer ${Redacted.value(botToken)}`,
          "content-type": "application/x-www-form-urlencoded",
        },
        body: new URLSearchParams(form).toString(),
        signal,
      })
      return { status: response.status, text: await response.text() }
    },
    catch: (error) => failure(`cannot be reached: ${error instanceof Error ? error.message : error}`),
  })
  const answer = yield* Effect.mapError(Schema.decodeEffect(Schema.fromJsonString(Answer))(text), () =>
    failure(`answered ${status}`),
  )
  const error = answer.error ?? `answered ${status}`
  return answer.ok ? answer : yield* failure(error, finalErrors.has(error))
})

export const postToSlack = (settings: NotificationSettings, channel: string, message: object) =>
  Effect.asVoid(callSlack(settings, "chat.postMessage", { ...message, channel }))

/**
 * Only users of the app's own workspace count: another workspace's admins, met in a shared channel, can give their
 * users any address.
 */
export const slackEmailOf = (settings: NotificationSettings, userId: string) =>
  Effect.all([callSlack(settings, "auth.test", {}), callSlack(settings, "users.info", { user: userId })], {
    concurrency: 2,
  }).pipe(
    Effect.map(([app, { user }]) =>
      Schema.is(User)(user) && user.team_id === app.team_id ? user.profile.email : undefined,
    ),
    Effect.mapError(({ detail }) => new Unavailable({ detail })),
  )
