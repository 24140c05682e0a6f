import { expect } from "vitest"

const release = (name) => ({ ecosystem: "npm", name, version: "1.0.0" })

export const seed = async (app, { mark, admin }) => {
  const post = (path, body) => app.succeed("POST", `/api/v1/firewall/${path}`, { as: admin.session, body })
  const seeded = {
    rule: await post("rules", { name: mark, action: "block", conditions: { name_patterns: [`ruled-${mark}`] } }),
    entry: await post("allowlist", { package_name: `listed-${mark}`, scope: "org", verdict: "block" }),
    exception: await post("exceptions", { package_name: mark, ecosystem: "npm", scope: "org", reason: mark }),
  }
  await post("evaluate", { packages: [release(`ruled-${mark}`)] })
  return seeded
}

const rule = { name: "rule", action: "warn", conditions: { name_patterns: ["nothing"] } }
const entry = { package_name: "left-pad", ecosystem: "npm", scope: "org" }

const listed = ({ ours, theirs }) => [
  { status: 200, check: (body) => expect(JSON.stringify(body)).toContain(ours.mark) },
  { status: 403, query: { org_id: theirs.org.id } },
]

const written =
  (body) =>
  ({ theirs }) => [
    { status: 200, body: { ...body, tenant_id: theirs.org.id } },
    { status: 403, body: { ...body, org_id: theirs.org.id } },
  ]

const stoppedByThem = ({ mark }) => [release(`ruled-${mark}`), release(`listed-${mark}`)]

const allAllowed = ({ results }) => expect(results.map(({ action }) => action)).toEqual(["allow", "allow"])

const decided = ({ theirs }) => [{ status: 404, params: theirs.exception, body: { decision_reason: "mine" } }]

const bulk =
  (check) =>
  ({ theirs }) => [
    { status: 200, body: { exception_ids: [theirs.exception.id], action: "approve", decision_reason: "mine" }, check },
  ]

const notFound = ({ failed }) => expect(failed).toMatchObject([{ reason: "Exception request not found" }])

const ownCascade = ({ ours, theirs }) => [
  { status: 200, as: ours.key, query: { as_user: true, org_id: theirs.org.id } },
]

export const cases = {
  "POST /evaluate": ({ theirs }) => [{ status: 200, body: { packages: stoppedByThem(theirs) }, check: allAllowed }],
  "GET /audit": (sides) => [...listed(sides), { status: 200, query: { user_id: sides.theirs.admin.id } }],

  "GET /rules": listed,
  "POST /rules": written(rule),
  "GET /rules/templates": () => [{ status: 200 }],
  "POST /rules/preview": ({ theirs }) => [
    { status: 200, body: { rules: [], packages: stoppedByThem(theirs) }, check: allAllowed },
    { status: 403, body: { rules: [], packages: stoppedByThem(theirs), org_id: theirs.org.id } },
  ],
  "PUT /rules/:rule_id": ({ theirs }) => [{ status: 404, params: theirs.rule, body: rule }],
  "DELETE /rules/:rule_id": ({ theirs }) => [{ status: 404, params: theirs.rule }],

  "GET /allowlist": listed,
  "POST /allowlist": written(entry),
  "GET /allowlist/export": (sides) => [...listed(sides), { status: 200, query: { format: "csv" } }],
  "POST /allowlist/import": (sides) => written({ entries: [{ ...entry, org_id: sides.theirs.org.id }] })(sides),
  "GET /allowlist/version": ownCascade,
  "GET /allowlist/effective": ownCascade,
  "DELETE /allowlist/:entry_id": ({ theirs }) => [{ status: 404, params: theirs.entry, query: { force: true } }],

  "POST /exceptions": ({ theirs }) => [
    { status: 200, body: { ...entry, package_name: theirs.mark, reason: "mine", tenant_id: theirs.org.id } },
    { status: 403, body: { ...entry, reason: "mine", scope: "team", scope_ref: theirs.team } },
  ],
  "GET /exceptions": (sides) => [
    { status: 200, query: { user_id: sides.theirs.admin.id }, check: ({ total }) => expect(total).toBe(0) },
    { status: 200, query: { package_name: sides.theirs.mark } },
    { status: 403, query: { org_id: sides.theirs.org.id } },
  ],
  "GET /exceptions/:id": ({ theirs }) => [{ status: 404, params: theirs.exception }],
  "POST /exceptions/:id/approve": decided,
  "POST /exceptions/:id/reject": decided,
  "POST /exceptions/:id/revoke": decided,
  "POST /approvals/:id/revoke": ({ theirs }) => [{ status: 404, params: theirs.approval, body: {} }],
  "POST /exceptions/bulk-preview": bulk((counts) =>
    expect(counts).toMatchObject({ unauthorized: 1, decidable: 0, org_scope_count: 0 }),
  ),
  "POST /exceptions/bulk-approve": bulk(notFound),
  "POST /exceptions/bulk-reject": bulk(notFound),
}
