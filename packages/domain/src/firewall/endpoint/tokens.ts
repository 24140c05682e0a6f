import { Clock, Duration, Effect, Schema } from "effect"
import { audited } from "../../identity/admin-log.ts"
import { mayIssueForTeam } from "../../identity/devices/team-authority.ts"
import { nameOf } from "../../identity/directory.ts"
import { Secrets } from "../../identity/secrets.ts"
import { actingIn, tenantField } from "../../identity/tenant.ts"
import { viewScopeOf } from "../../identity/view-scope.ts"
import { holdsRole, memberOf } from "../../kernel/access/caller.ts"
import type { Policy } from "../../kernel/access/policy.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { Forbidden, NotFound } from "../../kernel/errors.ts"
import { intBetween, PageOf, pageFields } from "../../kernel/paging.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Instant, Optional, Text, toInstant, Uuid } from "../../kernel/text.ts"
import { SeatLookup } from "../seats/seat-lookup.ts"
import { EnrollmentToken, EnrollmentTokenStore } from "./token-store.ts"

const policy: Policy = {
  flags: ["enable_firewall_endpoint_mode", "enable_firewall_enrollment_token_issuance"],
  accepts: ["session"],
}

export const issueEnrollmentToken = useCase({
  name: "issueEnrollmentToken",
  summary: "Issue a token that enrolls one device, and is shown this once",
  policy,
  input: Schema.Struct({
    org_id: Schema.optionalKey(Uuid.annotate({ description: "For global admins: the organisation to enroll into" })),
    ttl_hours: intBetween(1, 720).pipe(Schema.withDecodingDefaultKey(Effect.succeed(168))),
    name: Optional(Text(128)),
    team_id: Optional(Uuid.annotate({ description: "The team that the device joins" })),
  }),
  output: OpenStruct({ token: Schema.String, token_id: Schema.String, expires_at: Instant }),
  run: Effect.fnUntraced(function* ({ org_id, ttl_hours, name = null, team_id = null }, { caller }) {
    const issuer = yield* memberOf(caller)
    const { orgId } = yield* actingIn(caller, org_id)
    if (orgId !== issuer.orgId && !holdsRole(issuer.role, "global_admin")) {
      return yield* new Forbidden({ detail: "Only a global admin issues tokens for another organisation" })
    }
    const seatLookup = yield* SeatLookup
    if ((yield* seatLookup.terms(orgId)).suspended) {
      return yield* new NotFound({ detail: "The organisation is suspended, and gets no enrollment tokens" })
    }
    if (team_id !== null && !(yield* mayIssueForTeam(issuer, orgId, team_id))) {
      return yield* new Forbidden({ detail: "The team must be one that you are on or administer" })
    }
    const team = team_id && (yield* nameOf(orgId, team_id))

    const secrets = yield* Secrets
    const enrollmentTokenStore = yield* EnrollmentTokenStore
    const token = `svc_fwenroll_${yield* secrets.randomToken}`
    const expires_at = toInstant((yield* Clock.currentTimeMillis) + Duration.toMillis(Duration.hours(ttl_hours)))
    const stored = { org_id: orgId, issued_by: issuer.userId, name, team_id, digest: secrets.digest(token), expires_at }
    const token_id = yield* audited(caller, enrollmentTokenStore.issue(stored), (target) => ({
      action: "enrollment_token.issue",
      orgId,
      target,
      detail: { name, team, expires_at },
    }))
    return { token, token_id, expires_at }
  }),
})

export const listEnrollmentTokens = useCase({
  name: "listEnrollmentTokens",
  summary: "List your enrollment tokens, or as an admin the tenant's",
  policy,
  input: Schema.Struct({ ...tenantField, ...pageFields() }),
  output: PageOf(EnrollmentToken),
  run: Effect.fnUntraced(function* ({ org_id, ...page }, { caller }) {
    const enrollmentTokenStore = yield* EnrollmentTokenStore
    return yield* enrollmentTokenStore.list(viewScopeOf(yield* actingIn(caller, org_id)), page)
  }),
})

export const withdrawEnrollmentToken = useCase({
  name: "withdrawEnrollmentToken",
  summary: "Make an unused enrollment token expire now",
  policy,
  input: Schema.Struct({ token_id: Uuid, reason: Schema.optionalKey(Text(500)), ...tenantField }),
  output: EnrollmentToken,
  run: Effect.fnUntraced(function* ({ token_id, reason, org_id }, { caller }) {
    const tokens = yield* EnrollmentTokenStore
    const viewScope = viewScopeOf(yield* actingIn(caller, org_id))
    const token = yield* tokens.find(viewScope, token_id)
    if (token === undefined) return yield* new NotFound({ detail: "Enrollment token not found" })
    if (token.status !== "issued") return token
    const detail = { name: token.name, for: yield* nameOf(token.org_id, token.issued_by), reason: reason || null }
    yield* audited(caller, tokens.withdraw(token_id), () => ({
      action: "enrollment_token.withdraw",
      orgId: token.org_id,
      target: token.token_id,
      detail,
    }))
    return (yield* tokens.find(viewScope, token_id)) ?? token
  }),
})
