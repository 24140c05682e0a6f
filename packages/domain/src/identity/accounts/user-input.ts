import { Effect, Schema } from "effect"
import { TeamRole } from "../../kernel/access/caller.ts"
import { invalidField } from "../../kernel/errors.ts"
import { Text, Uuid } from "../../kernel/text.ts"
import { TeamStore } from "../organizations/team-store.ts"

export const Email = Text(254).check(
  Schema.makeFilter((text: string) => /^[^\s@]+@[^\s@]+$/.test(text.trim()) || "Expected an e-mail address"),
)

export const NewPassword = Text(1024).check(
  Schema.makeFilter((text: string) => text.length >= 8 || "Expected at least 8 characters"),
)

export const Memberships = Schema.Array(
  Schema.Struct({ team_id: Uuid, role: TeamRole.pipe(Schema.withDecodingDefaultKey(Effect.succeed("member"))) }),
).check(Schema.isMaxLength(200))

export const requireTeamsOf = Effect.fnUntraced(function* (orgId: string, memberships: typeof Memberships.Type) {
  const teams = yield* TeamStore
  const seen = new Set<string>()
  for (const [index, { team_id }] of memberships.entries()) {
    const team = yield* teams.find(team_id)
    const path = `teams.${index}.team_id`
    if (team?.org_id !== orgId) return yield* invalidField(path, "Expected a team of the user's organisation")
    if (seen.has(team.id)) return yield* invalidField(path, "Expected each team once")
    seen.add(team.id)
  }
})
