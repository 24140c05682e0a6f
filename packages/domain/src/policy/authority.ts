import type { Member } from "../kernel/access/caller.ts"
import { administers, teamsLedBy } from "../kernel/access/role-authority.ts"
import { Forbidden, NotFound } from "../kernel/errors.ts"
import type { Scope } from "./cascade.ts"

/** Something that waits for a decision: an exception request or an approval. */
export interface Petition {
  readonly orgId: string
  /** Null when no user stands behind it. */
  readonly requesterId: string | null
  /** The present teams of the user or device that asked, or that it was asked for. */
  readonly requesterTeamIds: ReadonlyArray<string>
  /** Where the allow would be written. */
  readonly scope: Scope
  readonly scopeRef: string | null
}

export type Authority =
  { readonly may: "decide" } | { readonly may: "see"; readonly reason: string } | { readonly may: "nothing" }

const onlySee = (reason: string): Authority => ({ may: "see", reason })

export const authorityOver = (member: Member, petition: Petition): Authority => {
  if (administers(member, petition.orgId)) return { may: "decide" }
  if (member.orgId !== petition.orgId) return { may: "nothing" }
  if (member.userId === petition.requesterId || member.userId === petition.scopeRef) {
    return onlySee("Another admin has to decide your own request")
  }

  const led = teamsLedBy(member)
  if (petition.scope === "team" && led.some((teamId) => teamId === petition.scopeRef)) return { may: "decide" }
  if (!petition.requesterTeamIds.some((teamId) => led.includes(teamId))) return { may: "nothing" }
  if (petition.scope === "org") return onlySee("A team admin cannot decide at org scope. Escalate to a tenant admin.")
  return petition.scope === "team" ? onlySee("A team admin decides for their own team only") : { may: "decide" }
}

/** What the member may not see answers `missing`, exactly as if it did not exist. */
export const decisionRefusal = (
  member: Member,
  petition: Petition,
  missing: string,
): Forbidden | NotFound | undefined => {
  const authority = authorityOver(member, petition)
  if (authority.may === "decide") return undefined
  return authority.may === "see" ? new Forbidden({ detail: authority.reason }) : new NotFound({ detail: missing })
}
