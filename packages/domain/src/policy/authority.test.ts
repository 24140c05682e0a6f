import fc from "fast-check"
import { expect, it } from "vitest"
import { authorityOver, decisionRefusal } from "./authority.ts"

const teamIds = ["web", "ops"]
const [orgs, users] = [fc.constantFrom("acme", "other"), fc.constantFrom("ada", "dev")]
const roles = ["member", "tenant_admin", "platform_admin", "global_admin"]

const members = (...among) =>
  fc.record({
    userId: users,
    orgId: orgs,
    role: fc.constantFrom(...(among.length > 0 ? among : roles)),
    teams: fc.uniqueArray(
      fc.record({ teamId: fc.constantFrom(...teamIds), role: fc.constantFrom("member", "team_admin") }),
      { selector: ({ teamId }) => teamId, maxLength: 2 },
    ),
  })

const targets = fc.oneof(
  fc.record({ scope: fc.constant("user"), scopeRef: users }),
  fc.constant({ scope: "endpoint", scopeRef: "laptop" }),
  fc.record({ scope: fc.constant("team"), scopeRef: fc.constantFrom(...teamIds) }),
  fc.constant({ scope: "org", scopeRef: null }),
)

const requests = fc
  .tuple(fc.record({ orgId: orgs, requesterId: fc.option(users), requesterTeamIds: fc.subarray(teamIds) }), targets)
  .map(([requester, target]) => ({ ...requester, ...target }))

/** Holds for every member and request that `given` picks. It fails if they are too rare to be found. */
const law = (deciders, given, then) => () =>
  fc.assert(
    fc.property(deciders, requests, (member, request) => {
      fc.pre(given(member, request))
      then(authorityOver(member, request).may, member, request)
    }),
    { numRuns: 200 },
  )

const may = (expected) => (actual) => expect(actual).toBe(expected)
const always = () => true
const inTenant = (member, request) => member.orgId === request.orgId
const isOwn = ({ userId }, { requesterId, scopeRef }) => userId === requesterId || userId === scopeRef
const isColleagues = (member, request) => inTenant(member, request) && !isOwn(member, request)
const leads = ({ teams }, teamId) => teams.some((team) => team.teamId === teamId && team.role === "team_admin")
const leadsRequester = (member, request) => request.requesterTeamIds.some((teamId) => leads(member, teamId))
const isWider = ({ scope }) => scope === "team" || scope === "org"

it(
  "lets a platform admin decide in every tenant",
  law(members("platform_admin", "global_admin"), always, may("decide")),
)

it("lets a tenant admin decide all in their tenant", law(members("tenant_admin"), inTenant, may("decide")))

it(
  "shows nobody else anything of another tenant",
  law(members("member", "tenant_admin"), (member, request) => !inTenant(member, request), may("nothing")),
)

it(
  "lets a member see their own request and never decide it, also as a team admin",
  law(members("member"), (member, request) => inTenant(member, request) && isOwn(member, request), may("see")),
)

it(
  "lets a team admin decide for their team",
  law(
    members("member"),
    (member, request) => isColleagues(member, request) && leads(member, request.scopeRef),
    may("decide"),
  ),
)

it(
  "lets a team admin decide for the people and devices of their team",
  law(
    members("member"),
    (member, request) => isColleagues(member, request) && leadsRequester(member, request) && !isWider(request),
    may("decide"),
  ),
)

it(
  "lets a team admin only see what their people ask for another team or the organisation",
  law(
    members("member"),
    (member, request) =>
      isColleagues(member, request) &&
      leadsRequester(member, request) &&
      isWider(request) &&
      !leads(member, request.scopeRef),
    may("see"),
  ),
)

it(
  "shows a member nothing of the people and teams that they do not lead",
  law(
    members("member"),
    (member, request) =>
      isColleagues(member, request) && !leadsRequester(member, request) && !leads(member, request.scopeRef),
    may("nothing"),
  ),
)

it(
  "takes no authority away with a higher role",
  law(members("member", "tenant_admin", "platform_admin"), always, (before, member, request) => {
    const levels = ["nothing", "see", "decide"]
    const after = authorityOver({ ...member, role: roles[roles.indexOf(member.role) + 1] }, request).may
    expect(levels.indexOf(after)).toBeGreaterThanOrEqual(levels.indexOf(before))
  }),
)

it(
  "refuses what a member may not see as if it did not exist",
  law(members(), always, (authority, member, request) => {
    const expected = { decide: undefined, see: "Forbidden", nothing: "NotFound" }[authority]
    expect(decisionRefusal(member, request, "Not found")?._tag).toBe(expected)
  }),
)
