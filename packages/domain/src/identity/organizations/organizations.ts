import { Effect, Schema } from "effect"
import { type Caller, memberOf } from "../../kernel/access/caller.ts"
import {
  forbidIf,
  forGlobalAdmins,
  forManagers,
  isGlobalAdmin,
  requireManagerOf,
  visibleOrganization,
} from "../../kernel/access/role-authority.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { Conflict, NotFound } from "../../kernel/errors.ts"
import { settleCalls } from "../../kernel/metering/monthly-calls.ts"
import { PageOf, pageFields } from "../../kernel/paging.ts"
import { Tier } from "../../kernel/shaping/tier.ts"
import { FilledText, Uuid } from "../../kernel/text.ts"
import { audited } from "../admin-log.ts"
import { tidyName } from "../names.ts"
import { ById, Removed, removed } from "../removal.ts"
import { type OrganizationChange, OrganizationStore, OrganizationView } from "./organization-store.ts"

const Name = FilledText(254)

export const managedOrganization = Effect.fnUntraced(function* (caller: Caller, id: string) {
  const organizationStore = yield* OrganizationStore
  yield* requireManagerOf(caller, id)
  return (yield* organizationStore.find(id)) ?? (yield* new NotFound({ detail: "No such organisation" }))
})

export const changeOrganization = Effect.fnUntraced(function* (caller: Caller, id: string, change: OrganizationChange) {
  const organizationStore = yield* OrganizationStore
  yield* audited(caller, organizationStore.update(id, change), () => ({
    action: "organization.update",
    orgId: id,
    target: id,
    detail: change,
  }))
  return yield* managedOrganization(caller, id)
})

export const createOrganization = useCase({
  name: "createOrganization",
  summary: "Create an organisation, with the starter rules",
  policy: forGlobalAdmins,
  input: Schema.Struct({ name: Name, tier: Tier }),
  output: OrganizationView,
  run: Effect.fnUntraced(function* ({ name: typed, tier }, { caller }) {
    const organizationStore = yield* OrganizationStore
    const name = tidyName(typed)
    const id = yield* audited(caller, organizationStore.create(name, tier), (orgId) => ({
      action: "organization.create",
      orgId,
      target: orgId,
      detail: { name, tier },
    }))
    return yield* managedOrganization(caller, id)
  }),
})

export const listOrganizations = useCase({
  name: "listOrganizations",
  summary: "List the organisations that you manage",
  policy: forManagers,
  input: Schema.Struct(pageFields()),
  output: PageOf(OrganizationView),
  run: Effect.fnUntraced(function* (page, { caller }) {
    const organizationStore = yield* OrganizationStore
    return yield* organizationStore.list(yield* visibleOrganization(caller, undefined), page)
  }),
})

export const getOrganization = useCase({
  name: "getOrganization",
  summary: "Show an organisation",
  policy: forManagers,
  input: ById,
  output: OrganizationView,
  run: ({ id }, { caller }) => managedOrganization(caller, id),
})

export const updateOrganization = useCase({
  name: "updateOrganization",
  summary: "Rename an organisation or change its tier",
  policy: forManagers,
  input: Schema.Struct({ id: Uuid, name: Schema.optionalKey(Name), tier: Schema.optionalKey(Tier) }),
  output: OrganizationView,
  run: Effect.fnUntraced(function* ({ id, ...change }, { caller }) {
    const { tier } = yield* managedOrganization(caller, id)
    const changesTier = (change.tier ?? tier) !== tier
    yield* forbidIf(changesTier && !isGlobalAdmin(yield* memberOf(caller)) && "Only a global admin changes a tier")
    const changed = yield* changeOrganization(caller, id, {
      ...change,
      ...(change.name && { name: tidyName(change.name) }),
    })
    if (changesTier) yield* settleCalls(changed.id)
    return changed
  }),
})

export const removeOrganization = useCase({
  name: "removeOrganization",
  summary: "Remove an organisation that has no users, with its teams, rules and internal keys",
  policy: forGlobalAdmins,
  input: ById,
  output: Removed,
  run: Effect.fnUntraced(function* ({ id }, { caller }) {
    const { name, is_default } = yield* managedOrganization(caller, id)
    if (is_default) return yield* new Conflict({ detail: "The default organisation cannot be removed" })
    const organizationStore = yield* OrganizationStore
    const remove = Effect.filterOrFail(
      organizationStore.remove(id),
      (done) => done,
      () => new Conflict({ detail: "The organisation still has users. Move or remove them first." }),
    )
    yield* audited(caller, remove, () => ({ action: "organization.remove", orgId: id, target: id, detail: { name } }))
    return removed(id)
  }),
})
