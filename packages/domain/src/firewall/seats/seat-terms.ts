import { Effect, Schema } from "effect"
import { audited } from "../../identity/admin-log.ts"
import { managedOrganization } from "../../identity/organizations/organizations.ts"
import { actingIn, tenantField } from "../../identity/tenant.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { settleCalls } from "../../kernel/metering/monthly-calls.ts"
import { intBetween } from "../../kernel/paging.ts"
import { Tier } from "../../kernel/shaping/tier.ts"
import { extended, OpenStruct, open } from "../../kernel/shaping/visibility.ts"
import { Uuid } from "../../kernel/text.ts"
import { licenseOf } from "./quota.ts"
import { SeatStore } from "./seat-store.ts"

const Cap = Schema.NullOr(Schema.Int)

const License = OpenStruct({
  license: Schema.Struct({
    ...open({
      org_key: Schema.String,
      tier: Tier,
      base_seats: Schema.Int,
      purchased_seats: Schema.Int,
      endpoints_per_seat: Schema.Int,
      calls_per_seat: Cap,
      tenant_id: Schema.String,
    }),
    ...extended({ suspended: Schema.Boolean }),
  }),
  quota: OpenStruct({
    tier: Tier,
    total_seats: Schema.Int,
    endpoints_per_seat: Schema.Int,
    calls_per_seat: Cap,
    endpoint_topup: Schema.Int,
    pooled: Schema.Boolean,
    endpoint_quota: Schema.Int,
    call_quota: Cap,
    per_seat_endpoint_quota: Schema.Int,
    per_seat_call_quota: Cap,
  }),
  usage: OpenStruct({ seats_used: Schema.Int, endpoints_used: Schema.Int, calls_used: Schema.Int }),
}).annotate({ identifier: "FirewallLicense" })

const describeLicense = Effect.fnUntraced(function* (orgId: string, tier: Tier) {
  const seatStore = yield* SeatStore
  const { limits, terms, quota } = yield* licenseOf(orgId, tier)
  const { seats, endpoints } = yield* seatStore.occupancy(orgId)
  const shared = { tier, endpoints_per_seat: limits.endpointsPerSeat, calls_per_seat: limits.callsPerSeat }
  return {
    license: {
      ...shared,
      org_key: orgId,
      tenant_id: orgId,
      base_seats: limits.baseSeats,
      purchased_seats: terms.purchased_seats,
      suspended: terms.suspended,
    },
    quota: {
      ...shared,
      total_seats: quota.seats,
      endpoint_topup: terms.endpoint_topup,
      pooled: true,
      endpoint_quota: quota.endpoints,
      call_quota: quota.calls,
      per_seat_endpoint_quota: limits.endpointsPerSeat,
      per_seat_call_quota: limits.callsPerSeat,
    },
    usage: { seats_used: seats, endpoints_used: endpoints, calls_used: yield* settleCalls(orgId) },
  }
})

export const getLicense = useCase({
  name: "getFirewallLicense",
  summary: "Show the organisation's seats, quotas and usage",
  policy: { flags: ["enable_scf_seat_licensing"], accepts: ["session"] },
  input: Schema.Struct(tenantField),
  output: License,
  run: ({ org_id }, { caller }) =>
    Effect.flatMap(actingIn(caller, org_id), ({ orgId, orgTier }) => describeLicense(orgId, orgTier)),
})

export const changeLicense = useCase({
  name: "changeFirewallLicense",
  summary: "Set an organisation's extra seats and endpoints, or suspend its firewall entitlement",
  policy: { accepts: ["session"], minRole: "global_admin" },
  input: Schema.Struct({
    id: Uuid,
    purchased_seats: Schema.optionalKey(intBetween(0, 10_000_000)),
    endpoint_topup: Schema.optionalKey(intBetween(0, 10_000_000)),
    suspended: Schema.optionalKey(Schema.Boolean),
  }),
  output: License,
  run: Effect.fnUntraced(function* ({ id, ...change }, { caller }) {
    const seatStore = yield* SeatStore
    const { id: orgId, tier } = yield* managedOrganization(caller, id)
    yield* audited(caller, seatStore.changeTerms(orgId, change), () => ({
      action: "firewall_license.update",
      orgId,
      target: orgId,
      detail: change,
    }))
    return yield* describeLicense(orgId, tier)
  }),
})
