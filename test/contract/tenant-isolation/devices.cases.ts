import { expect } from "vitest"
import { firewallCalls, packagesOf } from "../../support/firewall.ts"

const laptop = { hostname: "laptop", platform: "linux" }

export const seed = async (app, { mark, admin, key, team }) => {
  const { ok, enroll } = firewallCalls(app)
  const conditions = { name_patterns: [`held-${mark}`] }
  const rule = { name: mark, action: "require_approval", conditions, notifications: [`#${mark}`] }
  await ok("POST rules", admin.session, rule)
  const { approval_ids } = await ok("POST evaluate", admin.session, packagesOf(`npm held-${mark} 1.0.0`))
  await ok("POST license/seat-request", admin.session, { requested_seats: 1, note: mark })
  return {
    approval: { id: approval_ids[0] },
    device: await enroll(key, { hostname: mark, team_id: team }),
    spareToken: await ok("POST enrollment-tokens", admin.session, { name: mark }),
    signing: await ok("POST notifications/secret/rotate", admin.session),
  }
}

const inTheirTenant = ({ theirs }, where) => ({ status: 403, [where]: { org_id: theirs.org.id } })

const showsOurs = ({ ours }) => ({ status: 200, check: (body) => expect(JSON.stringify(body)).toContain(ours.mark) })

const listed = (sides) => [showsOurs(sides), inTheirTenant(sides, "query")]

const written = (sides) => [{ status: 200, body: { tenant_id: sides.theirs.org.id } }, inTheirTenant(sides, "body")]

const decided = ({ theirs }) => [{ status: 404, params: theirs.approval, body: { scope: "org" } }]

const inBulk =
  (expected) =>
  ({ theirs }) => [
    {
      status: 200,
      body: { approval_ids: [theirs.approval.id], action: "approve" },
      check: (body) => expect(body).toMatchObject(expected),
    },
  ]

const asOurDevice = (where) => (sides) => {
  const theirs = { org_id: sides.theirs.org.id, device_id: sides.theirs.device.device_id }
  return [{ ...showsOurs(sides), as: sides.ours.device.api_key, [where]: theirs }]
}

export const cases = {
  "GET /approvals": listed,
  "POST /approvals/:id/approve": decided,
  "POST /approvals/:id/reject": decided,
  "POST /approvals/bulk-preview": inBulk({ unauthorized: 1, decidable: 0 }),
  "POST /approvals/bulk-approve": inBulk({ failed: [{ reason: "Approval not found" }] }),
  "POST /approvals/bulk-reject": inBulk({ failed: [{ reason: "Approval not found" }] }),

  "GET /notifications": listed,
  "GET /notifications/secret": (sides) => [
    { status: 200, check: ({ secret }) => expect(secret).not.toBe(sides.theirs.signing.secret) },
    inTheirTenant(sides, "query"),
  ],
  "POST /notifications/secret/rotate": written,
  "POST /notifications/test": ({ theirs }) => [
    { status: 200, body: { notifications: ["#security"] } },
    { status: 403, body: { notifications: ["#security"], org_id: theirs.org.id } },
  ],

  "GET /license": (sides) => [{ status: 200 }, inTheirTenant(sides, "query")],
  "GET /license/seat-requests": listed,
  "POST /license/seat-request": ({ theirs }) => [{ status: 200, body: { requested_seats: 1, org_id: theirs.org.id } }],

  "POST /enrollment-tokens": written,
  "GET /enrollment-tokens": listed,
  "DELETE /enrollment-tokens/:token_id": (sides) => [
    { status: 404, params: sides.theirs.spareToken },
    { ...inTheirTenant(sides, "query"), params: sides.theirs.spareToken },
  ],
  "GET /devices": listed,
  "DELETE /devices/:device_id": ({ theirs }) => [{ status: 404, params: theirs.device }],

  "POST /agent/enroll": ({ ours, theirs }) => [
    { status: 200, as: ours.key, body: { ...laptop, org_id: theirs.org.id } },
    { status: 403, as: ours.key, body: { ...laptop, team_id: theirs.team } },
    { status: 409, as: ours.key, body: { ...laptop, device_id: theirs.device.device_id } },
  ],
  "GET /agent/policy": asOurDevice("query"),
  "GET /agent/status": asOurDevice("query"),
  "POST /agent/heartbeat": asOurDevice("body"),
  "POST /agent/evaluate": ({ ours, theirs }) => [
    {
      status: 200,
      as: ours.device.api_key,
      body: packagesOf(`npm held-${theirs.mark} 1.0.0`),
      check: ({ results }) => expect(results[0].action).toBe("allow"),
    },
  ],
}
