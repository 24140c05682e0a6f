import { createHmac, timingSafeEqual } from "node:crypto"
import { SlackApp } from "@glacis/domain/firewall/approvals/slack-buttons"
import { Notifier } from "@glacis/domain/notifications/notifier"
import { Clock, Effect, Layer, Redacted } from "effect"
import type { NotificationSettings } from "./settings.ts"

// Loaded on first use: most commands notify nobody.
const channels = Effect.promise(() => import("./channels.ts"))
const email = Effect.promise(() => import("./email.ts"))

const replayWindowSeconds = 300

const slackSignature = (secret: Redacted.Redacted, timestamp: string, body: string): Buffer =>
  Buffer.from(`v0=${createHmac("sha256", Redacted.value(secret)).update(`v0:${timestamp}:${body}`).digest("hex")}`)

export const notificationsLayer = (settings: NotificationSettings): Layer.Layer<Notifier | SlackApp> => {
  const { botToken, signingSecret } = settings.slack
  return Layer.merge(
    Layer.succeed(Notifier, {
      deliver: (...parcel) => Effect.flatMap(channels, ({ deliver }) => deliver(settings, ...parcel)),
      canMail: settings.smtp !== undefined,
      canSlack: botToken !== undefined,
      slackGrants: settings.slack.grants,
      mail: (...letter) =>
        settings.smtp === undefined
          ? Effect.succeed(false)
          : Effect.flatMap(email, ({ sendMail }) => Effect.as(sendMail(settings.smtp, ...letter), true)),
      vet: (url) => Effect.flatMap(channels, ({ vet }) => vet(settings, url)),
    }),
    Layer.succeed(SlackApp, {
      interactive: botToken !== undefined && signingSecret !== undefined,
      signed: (body, timestamp, signature) =>
        Effect.map(Clock.currentTimeMillis, (now) => {
          const isRecent = Math.abs(now / 1000 - Number(timestamp)) <= replayWindowSeconds
          if (signingSecret === undefined || !isRecent) return false
          const [expected, given] = [slackSignature(signingSecret, timestamp, body), Buffer.from(signature)]
          return expected.length === given.length && timingSafeEqual(expected, given)
        }),
      emailOf: (userId) => Effect.flatMap(channels, ({ slackEmailOf }) => slackEmailOf(settings, userId)),
    }),
  )
}
