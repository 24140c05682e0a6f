import { expect } from "vitest"
import { firewallCalls } from "../../support/firewall.ts"

export const seed = async (app, { mark, admin, key }) => {
  const rule = { name: mark, action: "block", conditions: { name_patterns: [`unproxied-${mark}`] } }
  const { rule_id } = await app.succeed("POST", "/api/v1/firewall/rules", { as: admin.session, body: rule })
  return { proxyDevice: await firewallCalls(app).enroll(key), proxyRule: rule_id }
}

const underOwnPolicy = ({ ours, theirs }) =>
  [ours, theirs].map((side) => ({
    status: 200,
    as: ours.key,
    body: {
      ecosystem: "npm",
      name: `unproxied-${side.mark}`,
      offers: [{ file: "a.tgz", version: "1.0.0", published_at: 1e12 }],
    },
    check: ({ rulings }) => expect(rulings.map(({ action }) => action)).toEqual(side === ours ? ["block"] : []),
  }))

export const cases = {
  "GET /agent/malware": ({ ours }) => [
    {
      status: 200,
      as: ours.proxyDevice.api_key,
      query: { ecosystem: "npm" },
      check: ({ items }) =>
        expect(items).toEqual([{ name: "evil", id: "MAL-2025-1", versions: ["1.0.1"], ranges: [] }]),
    },
  ],
  "GET /agent/index": ({ ours }) =>
    ["packages", "verdicts"].map((part) => ({ status: 200, as: ours.proxyDevice.api_key, query: { part } })),
  "GET /agent/changes": ({ ours }) => [
    {
      status: 200,
      as: ours.proxyDevice.api_key,
      check: ({ policy }) => expect(policy.rules.map(({ name }) => name)).toContain(ours.mark),
    },
  ],
  "POST /agent/reports": ({ ours, theirs }) => {
    const verdict = {
      package: { ecosystem: "npm", name: "reported", version: "1.0.0" },
      action: "require_approval",
      decided_by: { kind: "rule", id: theirs.proxyRule, reason: "forged" },
      rule_ids: [theirs.proxyRule],
      gaps: [],
    }
    return [
      {
        status: 200,
        as: ours.proxyDevice.api_key,
        body: { reports: [{ id: "1", judged_at: 0, verdicts: [verdict] }] },
      },
    ]
  },
  "POST /facts": ({ theirs }) => [
    {
      status: 200,
      body: { packages: [{ ecosystem: "npm", name: `unproxied-${theirs.mark}`, version: "1.0.0" }] },
      check: ({ pending }) => expect(pending).toEqual([]),
    },
  ],
  "POST /proxy/screen": underOwnPolicy,
  "POST /proxy/admit": underOwnPolicy,
  "POST /proxy/audit": ({ theirs }) => [
    {
      status: 200,
      body: { releases: [{ name: `unproxied-${theirs.mark}`, version: "1.0.0" }] },
      check: ({ advisories }) => expect(advisories).toEqual([]),
    },
  ],
}
