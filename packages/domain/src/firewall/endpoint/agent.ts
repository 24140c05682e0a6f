import { Effect, Schema } from "effect"
import { Device } from "../../identity/devices/device.ts"
import { DeviceStore } from "../../identity/devices/device-store.ts"
import { Secrets } from "../../identity/secrets.ts"
import { type Caller, signInRequired } from "../../kernel/access/caller.ts"
import type { Policy } from "../../kernel/access/policy.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { OpenStruct, open } from "../../kernel/shaping/visibility.ts"
import { Optional, Text } from "../../kernel/text.ts"
import { maskTargets } from "../../notifications/mask-targets.ts"
import { PolicyLookup } from "../../policy/policy-lookup.ts"
import { Rule } from "../../policy/rules/rule.ts"
import { EffectiveEntry } from "../allowlist/entry.ts"
import { liveEntries, scopesOf } from "../allowlist/live-entries.ts"
import { evaluatePackages } from "../evaluate.ts"
import { lookAtPackages } from "../look.ts"

const policy = { flags: ["enable_firewall_endpoint_mode"], accepts: ["agent"] } as const satisfies Policy

const AgentStatus = Schema.Struct({ ...Device.fields, ...open({ policy_version: Schema.String }) })

const deviceOf = Effect.fnUntraced(function* ({ device }: Caller) {
  const deviceStore = yield* DeviceStore
  const found = device && (yield* deviceStore.find(device.id))
  return found ?? (yield* signInRequired())
})

/** The hash covers the content, so it also changes when a rule does or an entry expires. */
const policyFor = Effect.fnUntraced(function* ({ org_id, device_id, team_id }: Device) {
  const policyLookup = yield* PolicyLookup
  const secrets = yield* Secrets
  const { rules } = yield* policyLookup.policy(org_id)
  const entries = yield* liveEntries(
    org_id,
    scopesOf({ deviceId: device_id, teamIds: team_id === null ? [] : [team_id] }),
  )
  const content = JSON.stringify([rules, entries.map(({ entry_id }) => entry_id)])
  return { version: secrets.digest(content), rules: rules.map(maskTargets), entries }
})

const statusOf = Effect.fnUntraced(function* (caller: Caller) {
  const device = yield* deviceOf(caller)
  return { ...device, policy_version: (yield* policyFor(device)).version }
})

export const getAgentPolicy = useCase({
  name: "getAgentPolicy",
  summary: "Get the rules and allowlist entries that apply to this device",
  policy,
  input: Schema.Struct({}),
  output: OpenStruct({
    version: Schema.String,
    rules: Schema.Array(Rule),
    entries: Schema.Array(
      Schema.Struct({ ...EffectiveEntry.fields, ...open({ malicious_override_ack: Schema.Boolean }) }),
    ),
  }),
  run: (_, { caller }) => Effect.flatMap(deviceOf(caller), policyFor),
})

export const getAgentStatus = useCase({
  name: "getAgentStatus",
  summary: "Show this device and the version of its policy",
  policy,
  input: Schema.Struct({}),
  output: AgentStatus,
  run: (_, { caller }) => statusOf(caller),
})

export const sendHeartbeat = useCase({
  name: "sendHeartbeat",
  summary: "Record that this device is alive, and show its status",
  policy,
  input: Schema.Struct({ agent_version: Optional(Text(64)) }),
  output: AgentStatus,
  run: Effect.fnUntraced(function* ({ agent_version = null }, { caller }) {
    const deviceStore = yield* DeviceStore
    if (caller.device !== undefined) yield* deviceStore.recordHeartbeat(caller.device.id, agent_version)
    return yield* statusOf(caller)
  }),
})

export const evaluateForDevice = useCase({
  ...evaluatePackages,
  name: "evaluateForDevice",
  summary: "Decide which packages may be installed on this device",
  policy: {
    ...policy,
    flags: [...policy.flags, ...(evaluatePackages.policy.flags ?? [])],
    usage: ["firewall_calls"],
  },
})

export const lookForDevice = useCase({
  ...lookAtPackages,
  name: "lookForDevice",
  summary: "Show this device's verdicts on packages, without acting on them",
  policy: evaluateForDevice.policy,
})
