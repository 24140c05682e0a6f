import { Effect, Schema } from "effect"
import { DeviceStore } from "../../identity/devices/device-store.ts"
import { type Caller, memberOf } from "../../kernel/access/caller.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { NotFound, Refused } from "../../kernel/errors.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Uuid } from "../../kernel/text.ts"
import { cascadeOf } from "../../policy/judge.ts"
import { allowlistReaders } from "./access.ts"
import { AllowlistStore } from "./allowlist-store.ts"
import { EffectiveEntry } from "./entry.ts"
import { liveEntries, scopesOf } from "./live-entries.ts"

const Whose = Schema.Struct({ device_id: Schema.optionalKey(Uuid), as_user: Schema.optionalKey(Schema.Boolean) })

const resolveScopes = Effect.fnUntraced(function* ({ device_id, as_user = false }: typeof Whose.Type, caller: Caller) {
  const member = yield* memberOf(caller)
  if (as_user === (device_id !== undefined)) {
    return yield* new Refused({ detail: "Give exactly one of device_id and as_user=true" })
  }
  const deviceStore = yield* DeviceStore
  const device = device_id === undefined ? undefined : yield* deviceStore.findEnrolled(member.orgId, device_id)
  if (!as_user && device === undefined) return yield* new NotFound({ detail: "The device is not enrolled" })
  return { orgId: member.orgId, scopes: scopesOf(cascadeOf({ member, device })) }
})

export const allowlistVersion = useCase({
  name: "getAllowlistVersion",
  summary: "A hash that changes whenever a user's or a device's cascade is written to",
  policy: allowlistReaders,
  input: Whose,
  output: OpenStruct({ version: Schema.String }),
  run: Effect.fnUntraced(function* (whose, { caller }) {
    const allowlistStore = yield* AllowlistStore
    const { orgId, scopes } = yield* resolveScopes(whose, caller)
    return { version: yield* allowlistStore.versionHash(orgId, scopes) }
  }),
})

export const effectiveAllowlist = useCase({
  name: "getEffectiveAllowlist",
  summary: "The unexpired entries of a user's or a device's cascade",
  policy: allowlistReaders,
  input: Whose,
  output: OpenStruct({
    items: Schema.Array(EffectiveEntry),
    total: Schema.Int,
    floor_blocks: Schema.Array(EffectiveEntry),
  }),
  run: Effect.fnUntraced(function* (whose, { caller }) {
    const { orgId, scopes } = yield* resolveScopes(whose, caller)
    const items = yield* liveEntries(orgId, scopes)
    const floorBlocks = items.filter(({ verdict, overridable }) => verdict === "block" && !overridable)
    return { items, total: items.length, floor_blocks: floorBlocks }
  }),
})
