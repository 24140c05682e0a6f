import type { Member } from "../kernel/access/caller.ts"
import { administers, teamsLedBy } from "../kernel/access/role-authority.ts"

/** Whose approvals, devices and tokens a member sees. */
export interface ViewScope {
  readonly orgId: string
  readonly wholeTenant: boolean
  readonly userId: string
  readonly ledTeamIds: ReadonlyArray<string>
}

export const viewScopeOf = (member: Member): ViewScope => ({
  orgId: member.orgId,
  wholeTenant: administers(member, member.orgId),
  userId: member.userId,
  ledTeamIds: teamsLedBy(member),
})
