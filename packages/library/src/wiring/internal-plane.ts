import type { Environment } from "@glacis/domain/kernel/environment"
import { isDomainEntry, isIpEntry, splitEntries } from "@glacis/domain/kernel/internal/address-allowlist"
import { defaultInternalSettings as defaults, InternalSettings } from "@glacis/domain/kernel/internal/settings"
import { observationsLayer } from "@glacis/domain/surfaces/internal/observations"
import { Effect, Layer, Redacted } from "effect"
import { CommandFailed } from "../command-failed.ts"
import { type Settings, setting, switchSetting } from "../settings/settings.ts"

const listOf = (isEntry: (entry: string) => boolean) => (text: string) => {
  const entries = splitEntries([text])
  return entries.every(isEntry) ? entries : undefined
}

const ipsSetting = setting("a list of addresses and CIDR ranges", listOf(isIpEntry))

const domainsSetting = setting("a list of domains, such as *.corp.example", listOf(isDomainEntry))

const positiveSetting = setting("a whole number above 0", (text) =>
  /^[1-9]\d{0,8}$/.test(text) ? Number(text) : undefined,
)

const modeSetting = setting("db or env", (text) => /^(db|env)$/.exec(text.toLowerCase())?.[0])

/** Without dots, so that it is never taken for a session token. */
const keySetting = setting("at least 24 characters, without spaces, dots or quotes", (text) =>
  /^[^\s."']{24,}$/.test(text) ? Redacted.make(text) : undefined,
)

const readSharedKey = Effect.fnUntraced(function* (environment: Environment) {
  const mode = yield* modeSetting(environment, "INT_KEY_MODE")
  const key = mode === "db" ? undefined : yield* keySetting(environment, "INT_API_KEY")
  if (mode === "env" && key === undefined)
    return yield* new CommandFailed({ detail: "INT_KEY_MODE=env needs INT_API_KEY" })
  return key
})

export const readInternalSettings = Effect.fnUntraced(function* ({
  environment,
  trustedProxyHops,
}: Pick<Settings, "environment" | "trustedProxyHops">): Effect.fn.Return<InternalSettings, CommandFailed> {
  return {
    sharedKey: yield* readSharedKey(environment),
    requirePairedToken: (yield* switchSetting(environment, "INT_REQUIRE_PAIRED_TOKEN")) ?? defaults.requirePairedToken,
    system: {
      ips: (yield* ipsSetting(environment, "INT_IP_ALLOWLIST")) ?? [],
      domains: (yield* domainsSetting(environment, "INT_DOMAIN_ALLOWLIST")) ?? [],
    },
    rawMode: environment.INT_IP_ALLOWLIST_MODE || defaults.rawMode,
    trustedProxyHops,
    sessionSeconds: (yield* positiveSetting(environment, "INT_SESSION_TTL_SECONDS")) ?? defaults.sessionSeconds,
    perMinute: (yield* positiveSetting(environment, "INT_RATE_LIMIT_PER_MINUTE")) ?? defaults.perMinute,
    perHour: (yield* positiveSetting(environment, "INT_RATE_LIMIT_PER_HOUR")) ?? defaults.perHour,
  }
})

export const internalLayer = (settings: Settings) =>
  Layer.merge(observationsLayer, Layer.effect(InternalSettings, readInternalSettings(settings)))
