import { Context, Effect, Schema } from "effect"
import { holdsRole, memberOf, operatorId } from "../kernel/access/caller.ts"
import { useCase } from "../kernel/access/use-case.ts"
import type { Unavailable } from "../kernel/errors.ts"
import { OpenStruct } from "../kernel/shaping/visibility.ts"
import { Text, Uuid } from "../kernel/text.ts"
import { actingIn, tenantField } from "./tenant.ts"
import { type ViewScope, viewScopeOf } from "./view-scope.ts"

const Kind = Schema.Literals(["user", "team", "device", "organization"])

/** A user goes by their e-mail address, and a device by its host name. */
const Named = OpenStruct({ id: Schema.String, kind: Kind, name: Schema.String })
export type Named = typeof Named.Type

export const withoutServiceDomain = (name: string): string => name.replace(/@[\da-f-]{36}\.invalid$/, "")

export class Directory extends Context.Service<
  Directory,
  {
    /** Without `orgId`, in every tenant. Users and teams that have left it keep their last name. */
    named(ids: ReadonlyArray<string>, orgId: string | undefined): Effect.Effect<ReadonlyArray<Named>, Unavailable>
    /**
     * The tenant's users, teams and devices that have one of these ids or names, in any letter case. Revoked devices
     * are left out.
     */
    known(orgId: string, idsOrNames: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<Named>, Unavailable>
    /**
     * Those whose name contains the text, by name, without revoked devices. Without a `viewScope`, every tenant is
     * searched.
     */
    search(
      query: { readonly kind: Named["kind"]; readonly text: string; readonly limit: number },
      viewScope: ViewScope | undefined,
    ): Effect.Effect<ReadonlyArray<Named>, Unavailable>
  }
>()("glacis/identity/Directory") {}

/**
 * The name under which a log records a user, a team or a device. A service account's made-up mail domain is dropped.
 */
export const nameOf = Effect.fnUntraced(function* (orgId: string, id: string) {
  if (id === operatorId) return "operator"
  const directory = yield* Directory
  const [found] = Schema.is(Uuid)(id) ? yield* directory.named([id], orgId) : []
  return found === undefined ? id : withoutServiceDomain(found.name)
})

/** Whom an entry is for, as a log keeps it. */
export const holderName = (orgId: string, { scope_ref }: { readonly scope_ref: string | null }) =>
  scope_ref === null ? Effect.succeed("everyone") : nameOf(orgId, scope_ref)

const Names = OpenStruct({ items: Schema.Array(Named) })

export const lookUpNames = useCase({
  name: "lookUpNames",
  summary: "Name the users, teams, devices and organisations with these ids. Another tenant's are left out.",
  policy: { accepts: ["session"] },
  input: Schema.Struct({ ids: Schema.Array(Uuid).check(Schema.isBetweenLength(1, 100)) }),
  output: Names,
  run: Effect.fnUntraced(function* ({ ids }, { caller }) {
    const directory = yield* Directory
    const { role, orgId } = yield* memberOf(caller)
    return { items: yield* directory.named(ids, holdsRole(role, "platform_admin") ? undefined : orgId) }
  }),
})

export const searchDirectory = useCase({
  name: "searchDirectory",
  summary: "Find the first 20 users, teams, devices or organisations that you administer, by a part of their name",
  policy: { accepts: ["session"] },
  input: Schema.Struct({ kind: Kind, q: Schema.optionalKey(Text(254)), ...tenantField }),
  output: Names,
  run: Effect.fnUntraced(function* ({ kind, q = "", org_id }, { caller }) {
    const directory = yield* Directory
    const member = yield* actingIn(caller, org_id)
    const viewScope =
      kind === "organization" && holdsRole(member.role, "platform_admin") ? undefined : viewScopeOf(member)
    return { items: yield* directory.search({ kind, text: q.trim(), limit: 20 }, viewScope) }
  }),
})
