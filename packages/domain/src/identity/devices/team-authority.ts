import { Effect } from "effect"
import type { Member } from "../../kernel/access/caller.ts"
import { administers } from "../../kernel/access/role-authority.ts"
import { TeamStore } from "../organizations/team-store.ts"

export const isOnTeam = ({ teams }: Member, teamId: string): boolean => teams.some((team) => team.teamId === teamId)

/**
 * A device in a team gets the team's allows, so only the team's members and the organisation's admins can issue a token
 * for it.
 */
export const mayIssueForTeam = Effect.fnUntraced(function* (issuer: Member, orgId: string, teamId: string) {
  const teamStore = yield* TeamStore
  const team = yield* teamStore.find(teamId)
  return team?.org_id === orgId && (administers(issuer, orgId) || isOnTeam(issuer, team.id))
})
