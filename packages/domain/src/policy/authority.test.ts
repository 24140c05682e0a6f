import { expect, it } from "vitest"
import { authorityOver } from "./authority.ts"

const member = (role, teams = [], orgId = "acme") => ({ userId: "decider", orgId, role, teams })

const fromWeb = { orgId: "acme", requesterId: "dev", requesterTeamIds: ["web", "ops"] }

const petitions = [
  { ...fromWeb, scope: "user", scopeRef: "dev" },
  { ...fromWeb, scope: "endpoint", scopeRef: "laptop", requesterId: null },
  { ...fromWeb, scope: "team", scopeRef: "web" },
  { ...fromWeb, scope: "team", scopeRef: "ops" },
  { ...fromWeb, scope: "org", scopeRef: null },
  { ...fromWeb, scope: "user", scopeRef: "dev", requesterTeamIds: ["ops"] },
  { ...fromWeb, scope: "team", scopeRef: "web", requesterId: "decider" },
]

const leadsWeb = [{ teamId: "web", role: "team_admin" }]

it.each([
  ["a tenant admin", member("tenant_admin"), "decide decide decide decide decide decide decide"],
  [
    "a platform admin elsewhere",
    member("platform_admin", [], "other"),
    "decide decide decide decide decide decide decide",
  ],
  [
    "a tenant admin elsewhere",
    member("tenant_admin", leadsWeb, "other"),
    "nothing nothing nothing nothing nothing nothing nothing",
  ],
  ["a team admin", member("member", leadsWeb), "decide decide decide see see nothing see"],
  [
    "a team mate",
    member("member", [{ teamId: "web", role: "member" }]),
    "nothing nothing nothing nothing nothing nothing see",
  ],
])("gives %s their authority", (_, decider, expected) => {
  expect(petitions.map((petition) => authorityOver(decider, petition).may).join(" ")).toBe(expected)
})
