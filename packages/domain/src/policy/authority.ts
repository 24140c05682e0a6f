import type { Member } from "../kernel/access/caller.ts"
import { administers, teamsLedBy } from "../kernel/access/role-authority.ts"
import { Forbidden, NotFound } from "../kernel/errors.ts"
import type { Scope } from "./cascade.ts"

/** Something that waits for a decision: an exception request or an approval. */
export interface AllowRequest {
  readonly orgId: string
  /** Null when no user stands behind it. */
  readonly requesterId: string | null
  /** The present teams of the user or device that asked, or that it was asked for. */
  readonly requesterTeamIds: ReadonlyArray<string>
  /** Where the allow would be written. */
  readonly scope: Scope
  readonly scopeRef: string | null
}

/** What a member may do with a request: decide it, see it with the reason why not, or not learn that it exists. */
export type Authority =
  { readonly may: "decide" } | { readonly may: "see"; readonly reason: string } | { readonly may: "nothing" }

const onlySee = (reason: string): Authority => ({ may: "see", reason })

/** Whether a member may decide an exception request or an approval, by role, team and scope. */
export const authorityOver = (member: Member, allowRequest: AllowRequest): Authority => {
  if (administers(member, allowRequest.orgId)) return { may: "decide" }
  if (member.orgId !== allowRequest.orgId) return { may: "nothing" }
  if (member.userId === allowRequest.requesterId || member.userId === allowRequest.scopeRef) {
    return onlySee("Another admin has to decide your own request")
  }

  const led = teamsLedBy(member)
  if (allowRequest.scope === "team" && led.some((teamId) => teamId === allowRequest.scopeRef)) return { may: "decide" }
  if (!allowRequest.requesterTeamIds.some((teamId) => led.includes(teamId))) return { may: "nothing" }
  if (allowRequest.scope === "org")
    return onlySee("A team admin cannot decide at org scope. Escalate to a tenant admin.")
  return allowRequest.scope === "team" ? onlySee("A team admin decides for their own team only") : { may: "decide" }
}

/**
 * Why the member may not decide the request. A request that they may not see is reported as not found, with `missing`.
 */
export const decisionRefusal = (
  member: Member,
  allowRequest: AllowRequest,
  missing: string,
): Forbidden | NotFound | undefined => {
  const authority = authorityOver(member, allowRequest)
  if (authority.may === "decide") return undefined
  return authority.may === "see" ? new Forbidden({ detail: authority.reason }) : new NotFound({ detail: missing })
}
