import { parseAllowances } from "@glacis/adapters-upstream/web/address-guard"
import type { Environment } from "@glacis/domain/kernel/environment"
import { parseSlackGrants } from "@glacis/domain/notifications/slack-channels"
import { Effect, Redacted } from "effect"
import { CommandFailed } from "../command-failed.ts"
import { version } from "../version.ts"
import { type Settings, setting, urlSetting } from "./settings.ts"

const allowSetting = setting("a list of hosts, host:port pairs, origins or CIDR ranges", parseAllowances)

const smtpSetting = setting("an smtp:// or smtps:// URL", (text) =>
  /^smtps?:\/\//i.test(text) && URL.canParse(text) ? Redacted.make(text) : undefined,
)

const grantSetting = setting("a list of organisation=#channel pairs", parseSlackGrants)

const secretSetting = setting("text", (text) => Redacted.make(text))

const readSmtp = Effect.fnUntraced(function* (environment: Environment) {
  const url = yield* smtpSetting(environment, "GLACIS_SMTP_URL")
  const from = environment.GLACIS_SMTP_FROM?.trim()
  if (url === undefined) return undefined
  return from
    ? { url, from }
    : yield* new CommandFailed({ detail: "GLACIS_SMTP_URL needs GLACIS_SMTP_FROM, the sender" })
})

export const readNotificationSettings = Effect.fnUntraced(function* ({ environment, offline }: Settings) {
  return {
    offline,
    userAgent: `glacis/${version}`,
    allowances: (yield* allowSetting(environment, "GLACIS_OUTBOUND_ALLOW")) ?? [],
    smtp: yield* readSmtp(environment),
    slack: {
      apiUrl: yield* urlSetting(environment, "GLACIS_SLACK_API_URL"),
      botToken: yield* secretSetting(environment, "GLACIS_SLACK_BOT_TOKEN"),
      signingSecret: yield* secretSetting(environment, "GLACIS_SLACK_SIGNING_SECRET"),
      grants: (yield* grantSetting(environment, "GLACIS_SLACK_CHANNELS")) ?? [],
    },
  }
})
