import { Effect, Schema } from "effect"
import { audited } from "../../identity/admin-log.ts"
import { forGlobalAdmins } from "../../kernel/access/role-authority.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { allowsAddress, shortAddress } from "../../kernel/internal/address-allowlist.ts"
import { InternalSettings, modeOf } from "../../kernel/internal/settings.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Observation, Observations, observationLimit } from "./observations.ts"

const effects = { enforce: "enforcing", monitor: "monitoring" } as const

export const getAllowlistReport = useCase({
  name: "getAllowlistReport",
  summary: "Show the internal plane's network controls, and the calls that monitor mode let through",
  policy: forGlobalAdmins,
  input: Schema.Struct({}),
  output: OpenStruct({
    mode: Schema.Literals(["enforce", "monitor"]),
    raw_mode: Schema.String,
    effective: Schema.Literals(["not_configured", "enforcing", "monitoring"]),
    system_allowlist: Schema.Array(Schema.String),
    trusted_proxy_hops: Schema.Int,
    require_paired_token: Schema.Boolean,
    key_mode: Schema.Literals(["db", "env"]),
    caller_ip: Schema.String,
    caller_allowed: Schema.NullOr(Schema.Boolean),
    observations: Schema.Array(Observation),
    observation_total: Schema.Int,
    observation_retained: Schema.Int,
    observation_limit: Schema.Int,
  }),
  run: Effect.fnUntraced(function* (_, { caller }) {
    const settings = yield* InternalSettings
    const observations = yield* Observations
    const { retained, total } = yield* observations.read
    const [mode, { ips }] = [modeOf(settings), settings.system]
    return {
      mode,
      raw_mode: settings.rawMode,
      effective: ips.length === 0 ? ("not_configured" as const) : effects[mode],
      system_allowlist: ips,
      trusted_proxy_hops: settings.trustedProxyHops,
      require_paired_token: settings.requirePairedToken,
      key_mode: settings.sharedKey === undefined ? ("db" as const) : ("env" as const),
      caller_ip: shortAddress(caller.address),
      caller_allowed: ips.length === 0 ? null : allowsAddress(ips, caller.address),
      observations: retained,
      observation_total: total,
      observation_retained: retained.length,
      observation_limit: observationLimit,
    }
  }),
})

export const clearObservations = useCase({
  name: "clearObservations",
  summary: "Forget the calls that monitor mode let through",
  policy: forGlobalAdmins,
  input: Schema.Struct({}),
  output: OpenStruct({ cleared: Schema.Literal(true), dropped: Schema.Int }),
  run: Effect.fnUntraced(function* (_, { caller }) {
    const observations = yield* Observations
    const dropped = yield* audited(caller, observations.clear, (count) => ({
      action: "internal_allowlist.clear_observations",
      orgId: null,
      target: "observations",
      detail: { dropped: count },
    }))
    return { cleared: true as const, dropped }
  }),
})
