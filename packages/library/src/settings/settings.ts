import { usersNpmRegistry } from "@glacis/adapters-installers/npm/npm-config"
import { byEcosystem, type ProxiedEcosystem, proxiedEcosystems } from "@glacis/domain/firewall/proxy/ecosystems"
import { flagNames, Preset } from "@glacis/domain/kernel/access/flags"
import type { Environment } from "@glacis/domain/kernel/environment"
import { TierOverrides, tiersWith } from "@glacis/domain/kernel/metering/limits"
import { Vendor } from "@glacis/domain/research/key-broker"
import { blockTimeoutMillis } from "@glacis/domain/surfaces/unified/blocks/block-timeout"
import { Effect, Option, Predicate, Redacted, Schema } from "effect"
import envPaths from "env-paths"
import { CommandFailed } from "../command-failed.ts"

/** Reads one kind of setting. An empty variable counts as unset, and a wrong one stops the command. */
export const setting =
  <Value>(expected: string, parse: (text: string) => Value | undefined) =>
  (environment: Environment, name: string): Effect.Effect<Value | undefined, CommandFailed> => {
    const text = environment[name]?.trim()
    if (!text) return Effect.undefined
    const value = parse(text)
    return value === undefined
      ? Effect.fail(new CommandFailed({ detail: `${name} must be ${expected}` }))
      : Effect.succeed(value)
  }

export const switchSetting = setting("true or false", (text) =>
  /^(true|1|yes|on)$/i.test(text) ? true : /^(false|0|no|off)$/i.test(text) ? false : undefined,
)

export const numberSetting = setting("a number that is not negative", (text) =>
  Number(text) >= 0 ? Number(text) : undefined,
)

export const countSetting = setting("a whole number", (text) => (/^\d{1,9}$/.test(text) ? Number(text) : undefined))

const daysSetting = setting("a whole number of days, 1 or more", (text) =>
  /^\d{1,6}$/.test(text) && Number(text) > 0 ? Number(text) : undefined,
)

export const urlSetting = setting("an http or https URL", (text) =>
  /^https?:/i.test(text) && URL.canParse(text) ? text : undefined,
)

const presetSetting = setting("recommended or spec", (text) =>
  Preset.literals.find((name) => name === text.toLowerCase()),
)

const databaseSetting = setting("a postgres:// URL", (text) =>
  /^postgres(ql)?:\/\//.test(text) ? Redacted.make(text) : undefined,
)

const readFlags = Effect.fnUntraced(function* (environment: Environment) {
  const flags = new Map<string, boolean>()
  for (const name of flagNames) {
    const enabled = yield* switchSetting(environment, name.toUpperCase())
    if (enabled !== undefined) flags.set(name, enabled)
  }
  return flags
})

const feedSetting = Effect.fnUntraced(function* (environment: Environment, name: string) {
  if (name.endsWith("_URL")) return yield* urlSetting(environment, name)
  if (name.endsWith("_ENABLED")) return (yield* switchSetting(environment, name))?.toString()
  return environment[name]?.trim()
})

const readFeedSettings = Effect.fnUntraced(function* (environment: Environment) {
  const feeds = new Map<string, string>()
  for (const name of Object.keys(environment).filter((key) => key.startsWith("GLACIS_FEED_"))) {
    const value = yield* feedSetting(environment, name)
    if (value) feeds.set(name, value)
  }
  return feeds
})

const readTierTable = (json: string) =>
  Schema.decodeEffect(Schema.fromJsonString(TierOverrides), { onExcessProperty: "error" })(json).pipe(
    Effect.map(tiersWith),
    Effect.mapError(
      ({ message }) => new CommandFailed({ detail: `GLACIS_TIER_LIMITS: ${message.replace(/\s+/g, " ")}` }),
    ),
  )

export const dataDirOf = (environment: Environment): string =>
  environment.GLACIS_DATA_DIR || envPaths("glacis", { suffix: "" }).data

export const privatePackagesOf = (environment: Environment): ReadonlyArray<string> =>
  environment.GLACIS_PRIVATE_PACKAGES?.split(/[\s,;]+/).filter(Boolean) ?? []

export const registryDeadlineOf = (environment: Environment): Effect.Effect<number, CommandFailed> =>
  Effect.map(numberSetting(environment, "GLACIS_REGISTRY_DEADLINE_MS"), (millis) => millis ?? 20_000)

const readRegistrySettings = Effect.fnUntraced(function* (environment: Environment) {
  const urlsIn = (suffix: string) =>
    Effect.all(byEcosystem((each) => urlSetting(environment, `${proxiedEcosystems[each].variablePrefix}_${suffix}`)))
  const [named, dateSources] = [yield* urlsIn("UPSTREAM"), yield* urlsIn("DATES_URL")]
  const registry = usersNpmRegistry(environment)
  const npm = named.npm ?? (yield* urlSetting({ "npm's registry": registry }, "npm's registry"))
  if (npm === undefined) return yield* new CommandFailed({ detail: "npm's registry is empty: set GLACIS_NPM_UPSTREAM" })
  const upstreams: Readonly<Record<ProxiedEcosystem, string>> = { npm, PyPI: named.PyPI ?? "https://pypi.org" }
  return {
    dateSources,
    named: [...Object.values(named), ...Object.values(dateSources)].filter(Predicate.isString),
    upstreams: byEcosystem((each) => upstreams[each].replace(/\/+$/, "")),
    privatePackages: privatePackagesOf(environment),
    deadlineMillis: yield* registryDeadlineOf(environment),
  }
})

const readResearchSettings = Effect.fnUntraced(function* (environment: Environment) {
  const models = new Map<Vendor, { readonly url: string | undefined; readonly model: string | undefined }>()
  for (const vendor of Vendor.literals) {
    const prefix = `GLACIS_${vendor.toUpperCase()}`
    models.set(vendor, {
      url: yield* urlSetting(environment, `${prefix}_URL`),
      model: environment[`${prefix}_MODEL`] || undefined,
    })
  }
  const url = yield* urlSetting(environment, "GLACIS_VAULT_URL")
  const namespace = environment.GLACIS_VAULT_NAMESPACE?.trim() || undefined
  const token = Redacted.make(environment.GLACIS_VAULT_TOKEN?.trim() ?? "")
  return {
    models,
    vault: url === undefined ? undefined : { url, token, mount: environment.GLACIS_VAULT_MOUNT || "secret", namespace },
    named: [url, ...[...models.values()].map((model) => model.url)].filter(Predicate.isString),
  }
})

/** What a command's flags may put in the place of the variables. */
export interface Overrides {
  readonly dataDir: Option.Option<string>
  readonly preset: Option.Option<Preset>
  readonly workload?: "serve" | "sync"
}

export const readSettings = Effect.fnUntraced(function* (environment: Environment, overrides: Overrides) {
  const feeds = yield* readFeedSettings(environment)
  const apiUrl = yield* urlSetting(environment, environment.GLACIS_API_URL ? "GLACIS_API_URL" : "PHOENIX_API_URL")
  return {
    environment,
    dataDir: Option.getOrElse(overrides.dataDir, () => dataDirOf(environment)),
    workload: overrides.workload,
    databaseUrl: yield* databaseSetting(environment, "GLACIS_DATABASE_URL"),
    secret: environment.GLACIS_SECRET ? Redacted.make(environment.GLACIS_SECRET) : undefined,
    production: environment.GLACIS_ENV?.trim().toLowerCase() === "production",
    metricsToken: environment.GLACIS_METRICS_TOKEN?.trim()
      ? Redacted.make(environment.GLACIS_METRICS_TOKEN.trim())
      : undefined,
    trustedProxyHops: (yield* countSetting(environment, "GLACIS_TRUSTED_PROXY_HOPS")) ?? 0,
    proxyFailOpen: (yield* switchSetting(environment, "GLACIS_PROXY_FAIL_OPEN")) ?? false,
    offline: (yield* switchSetting(environment, "GLACIS_OFFLINE")) ?? false,
    flags: {
      preset:
        Option.getOrUndefined(overrides.preset) ??
        (yield* presetSetting(environment, "GLACIS_PRESET")) ??
        "recommended",
      environment: yield* readFlags(environment),
    },
    limits: {
      rateMultiplier: (yield* numberSetting(environment, "GLACIS_RATE_LIMIT_MULTIPLIER")) ?? 1,
      tiers: yield* readTierTable(environment.GLACIS_TIER_LIMITS?.trim() || "{}"),
    },
    feeds,
    research: yield* readResearchSettings(environment),
    registries: yield* readRegistrySettings(environment),
    blockTimeoutMillis: Math.min(
      (yield* countSetting(environment, "INTEL_EXPANDED_BLOCK_TIMEOUT_MS")) || blockTimeoutMillis.byDefault,
      blockTimeoutMillis.most,
    ),
    feedBackoffMillis: (yield* numberSetting(environment, "GLACIS_FEED_BACKOFF_MS")) ?? 1000,
    staleAfterDays: yield* daysSetting(environment, "GLACIS_STALE_AFTER_DAYS"),
    feedStallMillis: (yield* countSetting(environment, "GLACIS_FEED_STALL_MS")) || 60_000,
    namedUrls: [...feeds]
      .map(([name, value]) => (name.endsWith("_URL") ? value : undefined))
      .filter(Predicate.isString),
    publicUrl: (yield* urlSetting(environment, "GLACIS_PUBLIC_URL"))?.replace(/\/+$/, ""),
    apiUrl,
    apiKey: environment.GLACIS_API_KEY || environment.PHOENIX_API_KEY || undefined,
  }
})

export type Settings = Effect.Success<ReturnType<typeof readSettings>>
