import { Effect } from "effect"
import { administers } from "../../access/authority.ts"
import type { Member } from "../../access/caller.ts"
import { TeamStore } from "../../access/team-store.ts"

export const isOnTeam = ({ teams }: Member, teamId: string): boolean => teams.some((team) => team.teamId === teamId)

/** A team brings its allows, so only its members and the organisation's admins can issue a token for it. */
export const mayIssueForTeam = Effect.fnUntraced(function* (issuer: Member, orgId: string, teamId: string) {
  const team = yield* (yield* TeamStore).find(teamId)
  return team?.org_id === orgId && (administers(issuer, orgId) || isOnTeam(issuer, team.id))
})
