import type { ClaimedMessage } from "@glacis/domain/notifications/delivery-store"
import { DeliveryFailed } from "@glacis/domain/notifications/notifier"
import { isSlackWebhook, type Target } from "@glacis/domain/notifications/target"
import { wordingOf } from "@glacis/domain/notifications/wording"
import { Clock, Effect } from "effect"
import { Webhook } from "standardwebhooks"
import { parseAllowance } from "../web/address-guard.ts"
import { guardedPost, vetUrl } from "../web/guarded-post.ts"
import { sendMail } from "./email.ts"
import type { NotificationSettings } from "./settings.ts"
import { postToSlack, slackMessage } from "./slack.ts"

export { slackEmailOf } from "./slack.ts"

const bodyFor = (settings: NotificationSettings, url: string, { notice, createdAt, requester }: ClaimedMessage) => {
  if (notice.type === "callback") return notice.data
  // An incoming webhook of Slack's refuses any shape but its own.
  if (isSlackWebhook(url)) return slackMessage(settings.slack, notice, requester)
  return { type: notice.type, timestamp: createdAt, data: { ...notice.data, requested_by: requester } }
}

const postSigned = Effect.fnUntraced(function* (
  settings: NotificationSettings,
  url: string,
  message: ClaimedMessage,
  secret: string,
) {
  const body = JSON.stringify(bodyFor(settings, url, message))
  const seconds = Math.floor((yield* Clock.currentTimeMillis) / 1000)
  const headers = {
    "webhook-id": message.id,
    "webhook-timestamp": String(seconds),
    "webhook-signature": new Webhook(secret).sign(message.id, new Date(seconds * 1000), body),
  }
  // The operator chose this target, so it may be an internal address. The allowance is for this message only, not for
  // tenants' rules.
  const named = message.notice.type === "feeds.alert" ? parseAllowance(new URL(url).origin) : undefined
  yield* guardedPost(named ? { ...settings, allowances: [named] } : settings, url, headers, body)
})

export const deliver = (
  settings: NotificationSettings,
  target: Target,
  message: ClaimedMessage,
  secret: string,
): Effect.Effect<void, DeliveryFailed> => {
  const { id, notice, requester } = message
  if (target.kind === "webhook") return postSigned(settings, target.url, message, secret)
  if (notice.type === "callback") return Effect.fail(new DeliveryFailed({ detail: "Not a URL", final: true }))
  return target.kind === "slack"
    ? postToSlack(settings, target.channel, slackMessage(settings.slack, notice, requester))
    : sendMail(settings.smtp, target.address, id, wordingOf(notice, requester))
}

export const vet = (settings: NotificationSettings, url: string): Effect.Effect<void, DeliveryFailed> =>
  Effect.asVoid(vetUrl(settings, new URL(url)))
