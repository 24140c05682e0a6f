import { Effect, Schema } from "effect"
import { type Caller, memberOf } from "../../kernel/access/caller.ts"
import { forManagers, manages } from "../../kernel/access/role-authority.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { NotFound } from "../../kernel/errors.ts"
import { PageOf, pageFields } from "../../kernel/paging.ts"
import { FilledText, Uuid } from "../../kernel/text.ts"
import { audited } from "../admin-log.ts"
import { tidyName } from "../names.ts"
import { ById, Removed, removed } from "../removal.ts"
import { managedOrganization } from "./organizations.ts"
import { type TeamChange, TeamStore, TeamView } from "./team-store.ts"

const Name = FilledText(128)

/** A team of another tenant is reported as not found. */
export const managedTeam = Effect.fnUntraced(function* (caller: Caller, id: string) {
  const teamStore = yield* TeamStore
  const team = yield* teamStore.find(id)
  if (team !== undefined && manages(yield* memberOf(caller), team.org_id)) return team
  return yield* new NotFound({ detail: "No such team" })
})

export const changeTeam = Effect.fnUntraced(function* (caller: Caller, id: string, change: TeamChange) {
  const teamStore = yield* TeamStore
  const { org_id } = yield* managedTeam(caller, id)
  yield* audited(caller, teamStore.update(id, change), () => ({
    action: "team.update",
    orgId: org_id,
    target: id,
    detail: change,
  }))
  return yield* managedTeam(caller, id)
})

export const createTeam = useCase({
  name: "createTeam",
  summary: "Create a team in an organisation",
  policy: forManagers,
  input: Schema.Struct({ id: Uuid, name: Name }),
  output: TeamView,
  run: Effect.fnUntraced(function* ({ id: orgId, name: typed }, { caller }) {
    const teamStore = yield* TeamStore
    const name = tidyName(typed)
    yield* managedOrganization(caller, orgId)
    const id = yield* audited(caller, teamStore.create(orgId, name), (target) => ({
      action: "team.create",
      orgId,
      target,
      detail: { name },
    }))
    return yield* managedTeam(caller, id)
  }),
})

export const listTeams = useCase({
  name: "listTeams",
  summary: "List an organisation's teams",
  policy: forManagers,
  input: Schema.Struct({ id: Uuid, ...pageFields() }),
  output: PageOf(TeamView),
  run: Effect.fnUntraced(function* ({ id, ...page }, { caller }) {
    const teamStore = yield* TeamStore
    yield* managedOrganization(caller, id)
    return yield* teamStore.list(id, page)
  }),
})

export const getTeam = useCase({
  name: "getTeam",
  summary: "Show a team",
  policy: forManagers,
  input: ById,
  output: TeamView,
  run: ({ id }, { caller }) => managedTeam(caller, id),
})

export const renameTeam = useCase({
  name: "renameTeam",
  summary: "Rename a team",
  policy: forManagers,
  input: Schema.Struct({ id: Uuid, name: Name }),
  output: TeamView,
  run: ({ id, name }, { caller }) => changeTeam(caller, id, { name: tidyName(name) }),
})

export const removeTeam = useCase({
  name: "removeTeam",
  summary: "Remove a team; its members stay in the organisation",
  policy: forManagers,
  input: ById,
  output: Removed,
  run: Effect.fnUntraced(function* ({ id }, { caller }) {
    const teamStore = yield* TeamStore
    const { org_id, name } = yield* managedTeam(caller, id)
    yield* audited(caller, teamStore.remove(id), () => ({
      action: "team.remove",
      orgId: org_id,
      target: id,
      detail: { name },
    }))
    return removed(id)
  }),
})
