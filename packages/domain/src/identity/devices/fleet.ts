import { Effect, Schema } from "effect"
import { type Caller, type Member, memberOf } from "../../kernel/access/caller.ts"
import type { Policy } from "../../kernel/access/policy.ts"
import { administers, teamsLedBy } from "../../kernel/access/role-authority.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { NotFound } from "../../kernel/errors.ts"
import { PageOf, pageFields } from "../../kernel/paging.ts"
import { Text, Uuid } from "../../kernel/text.ts"
import { audited } from "../admin-log.ts"
import { nameOf } from "../directory.ts"
import { actingIn, tenantField } from "../tenant.ts"
import { viewScopeOf } from "../view-scope.ts"
import { Device } from "./device.ts"
import { DeviceStore } from "./device-store.ts"

const policy: Policy = { flags: ["enable_firewall_endpoint_mode"], accepts: ["session"] }

const manages = (member: Member, { org_id, user_id, team_id }: Device): boolean =>
  administers(member, org_id) ||
  (member.orgId === org_id && (member.userId === user_id || teamsLedBy(member).some((id) => id === team_id)))

export const listDevices = useCase({
  name: "listDevices",
  summary: "List your devices, and those of the teams or the tenant that you administer",
  policy,
  input: Schema.Struct({ ...tenantField, status: Schema.optionalKey(Device.fields.status), ...pageFields() }),
  output: PageOf(Device),
  run: Effect.fnUntraced(function* ({ org_id, status, ...page }, { caller }) {
    const deviceStore = yield* DeviceStore
    return yield* deviceStore.list(viewScopeOf(yield* actingIn(caller, org_id)), status, page)
  }),
})

export const revokeAndLog = Effect.fnUntraced(function* (caller: Caller, device: Device, reason: string | null) {
  const deviceStore = yield* DeviceStore
  const { org_id: orgId, device_id, hostname, user_id } = device
  const detail = { hostname, for: user_id && (yield* nameOf(orgId, user_id)), reason }
  const revoke = deviceStore.revoke(device_id)
  yield* audited(caller, revoke, () => ({ action: "device.revoke", orgId, target: device_id, detail }))
})

export const revokeDevice = useCase({
  name: "revokeDevice",
  summary: "Revoke a device, which ends its key and frees its endpoint",
  policy,
  input: Schema.Struct({ device_id: Uuid, reason: Schema.optionalKey(Text(500)) }),
  output: Device,
  run: Effect.fnUntraced(function* ({ device_id, reason }, { caller }) {
    const store = yield* DeviceStore
    const device = yield* store.find(device_id)
    if (device === undefined || !manages(yield* memberOf(caller), device)) {
      return yield* new NotFound({ detail: "Device not found" })
    }
    if (device.status === "revoked") return device
    yield* revokeAndLog(caller, device, reason || null)
    return (yield* store.find(device_id)) ?? device
  }),
})
