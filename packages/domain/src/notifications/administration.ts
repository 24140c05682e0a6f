import { Clock, Effect, Schema } from "effect"
import { audited } from "../identity/admin-log.ts"
import { actingIn, tenantField } from "../identity/tenant.ts"
import type { Policy } from "../kernel/access/policy.ts"
import { useCase } from "../kernel/access/use-case.ts"
import { PageOf, pageFields } from "../kernel/paging.ts"
import { OpenStruct } from "../kernel/shaping/visibility.ts"
import { toInstant } from "../kernel/text.ts"
import { Delivery, DeliveryStatus, DeliveryStore } from "./delivery-store.ts"
import { resolveTargets, TargetLines } from "./resolve-targets.ts"
import { wordingOf } from "./wording.ts"
import { send } from "./worker.ts"

// Not behind the alerts' flag: callbacks are signed and delivered without it.
const policy: Policy = { flags: ["enable_supply_chain_firewall"], accepts: ["session"], minRole: "tenant_admin" }

const SigningSecret = OpenStruct({ secret: Schema.String })

export const listDeliveries = useCase({
  name: "listDeliveries",
  summary: "List the last week's alerts and callbacks, and why any did not arrive",
  policy,
  input: Schema.Struct({ ...tenantField, status: Schema.optionalKey(DeliveryStatus), ...pageFields() }),
  output: PageOf(Delivery),
  run: Effect.fnUntraced(function* ({ org_id, status, ...page }, { caller }) {
    const deliveryStore = yield* DeliveryStore
    const { orgId } = yield* actingIn(caller, org_id)
    const { items, total } = yield* deliveryStore.list(orgId, status, page)
    const described = items.map(({ notice, ...delivery }) => ({
      ...delivery,
      subject: notice === null ? "Callback" : wordingOf(notice, null).title,
    }))
    return { items: described, total }
  }),
})

export const sendTestAlert = useCase({
  name: "sendTestAlert",
  summary: "Send a test message to each target now, and say whether it arrived",
  policy,
  input: Schema.Struct({ ...tenantField, notifications: TargetLines.check(Schema.isMinLength(1)) }),
  output: OpenStruct({
    results: Schema.Array(
      OpenStruct({ target: Schema.String, delivered: Schema.Boolean, error: Schema.NullOr(Schema.String) }),
    ),
  }),
  run: Effect.fnUntraced(function* ({ org_id, notifications }, { caller }) {
    const { orgId } = yield* actingIn(caller, org_id)
    const createdAt = toInstant(yield* Clock.currentTimeMillis)
    const notice = { type: "firewall.test", data: { org_id: orgId } } as const
    const test = (target: string) =>
      send({ id: crypto.randomUUID(), orgId, target, notice, createdAt, attempts: 1, requester: null }).pipe(
        Effect.as({ target, delivered: true, error: null }),
        Effect.catchTag("DeliveryFailed", ({ detail }) => Effect.succeed({ target, delivered: false, error: detail })),
      )
    const targets = yield* resolveTargets(orgId, notifications)
    return { results: yield* Effect.forEach(targets, test, { concurrency: "unbounded" }) }
  }),
})

export const getSigningSecret = useCase({
  name: "getSigningSecret",
  summary: "Show the secret that signs the tenant's webhooks and callbacks",
  policy,
  input: Schema.Struct(tenantField),
  output: SigningSecret,
  run: Effect.fnUntraced(function* ({ org_id }, { caller }) {
    const deliveryStore = yield* DeliveryStore
    const { orgId } = yield* actingIn(caller, org_id)
    return { secret: yield* deliveryStore.signingSecret(orgId) }
  }),
})

export const rotateSigningSecret = useCase({
  name: "rotateSigningSecret",
  summary: "Replace the signing secret",
  policy,
  input: Schema.Struct(tenantField),
  output: SigningSecret,
  run: Effect.fnUntraced(function* ({ org_id }, { caller }) {
    const { orgId } = yield* actingIn(caller, org_id)
    const deliveryStore = yield* DeliveryStore
    yield* audited(caller, deliveryStore.rotateSigningSecret(orgId), () => ({
      action: "signing_secret.rotate",
      orgId,
      target: orgId,
    }))
    return { secret: yield* deliveryStore.signingSecret(orgId) }
  }),
})
