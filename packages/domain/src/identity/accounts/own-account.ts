import { Effect, Schema } from "effect"
import { type Caller, memberOf } from "../../kernel/access/caller.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { Forbidden, NotFound } from "../../kernel/errors.ts"
import { OpenStruct, open } from "../../kernel/shaping/visibility.ts"
import { Text } from "../../kernel/text.ts"
import { audited } from "../admin-log.ts"
import { checkPassword } from "../credentials/login.ts"
import { OrganizationStore, OrganizationView } from "../organizations/organization-store.ts"
import { Secrets } from "../secrets.ts"
import { NewPassword } from "./user-input.ts"
import { UserStore, UserView } from "./user-store.ts"

const ownUser = Effect.fnUntraced(function* (caller: Caller) {
  const userStore = yield* UserStore
  const { userId } = yield* memberOf(caller)
  return (yield* userStore.find(userId)) ?? (yield* new NotFound({ detail: "You have no account" }))
})

export const getOwnAccount = useCase({
  name: "getOwnAccount",
  summary: "Show your account, with its role and teams",
  policy: { accepts: ["session"] },
  input: Schema.Struct({}),
  output: Schema.Struct({
    ...UserView.fields,
    /** Whether the user holds a Global Intel licence: their own, their team's or their organisation's. */
    ...open({ holds_global_intel: Schema.Boolean }),
  }),
  run: (_, { caller }) =>
    Effect.map(ownUser(caller), (user) => ({ ...user, holds_global_intel: caller.bundle !== undefined })),
})

export const getOwnOrganization = useCase({
  name: "getOwnOrganization",
  summary: "Show your organisation",
  policy: { accepts: ["session"] },
  input: Schema.Struct({}),
  output: OrganizationView,
  run: Effect.fnUntraced(function* (_, { caller }) {
    const organizationStore = yield* OrganizationStore
    const organization = yield* organizationStore.find((yield* memberOf(caller)).orgId)
    return organization ?? (yield* new NotFound({ detail: "No such organisation" }))
  }),
})

export const changePassword = useCase({
  name: "changePassword",
  summary: "Change your password, and end your other sessions",
  policy: { accepts: ["session"] },
  input: Schema.Struct({ current_password: Text(1024), new_password: NewPassword }),
  output: OpenStruct({ status: Schema.Literal("changed") }),
  run: Effect.fnUntraced(function* ({ current_password, new_password }, { caller }) {
    const { id, org_id, email } = yield* ownUser(caller)
    if ((yield* checkPassword(email, current_password, caller.address)) === undefined) {
      return yield* new Forbidden({ detail: "The current password is wrong" })
    }
    const secrets = yield* Secrets
    const userStore = yield* UserStore
    const password_hash = yield* secrets.hashPassword(new_password)
    const update = userStore.update(id, { password_hash }, caller.sessionId)
    yield* audited(caller, update, () => ({ action: "user.change_password", orgId: org_id, target: id }))
    return { status: "changed" as const }
  }),
})
