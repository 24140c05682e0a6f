import { Context, Effect, Schema } from "effect"
import type { Caller } from "../kernel/access/caller.ts"
import { forManagers, visibleOrganization } from "../kernel/access/role-authority.ts"
import { useCase } from "../kernel/access/use-case.ts"
import type { Unavailable } from "../kernel/errors.ts"
import { type Page, PageOf, type PageRequest, pageFields } from "../kernel/paging.ts"
import { OpenStruct } from "../kernel/shaping/visibility.ts"
import { Instant, Text, Uuid } from "../kernel/text.ts"

export interface AdminAction {
  /** A noun and a verb, such as `user.update`. */
  readonly action: `${string}.${string}`
  /** The tenant whose admins may read the entry. Null leaves it to global admins. */
  readonly orgId: string | null
  /** The id or name of what was changed. */
  readonly target: string
  /** Never a secret. */
  readonly detail?: object
}

const AdminLogEntry = OpenStruct({
  id: Schema.String,
  created_at: Instant,
  org_id: Schema.NullOr(Schema.String),
  actor_id: Schema.NullOr(Schema.String),
  /** The actor's e-mail address at the time, or `operator`. */
  actor: Schema.String,
  address: Schema.String,
  action: Schema.String,
  target: Schema.String,
  detail: Schema.Record(Schema.String, Schema.Unknown),
})
export type AdminLogEntry = typeof AdminLogEntry.Type

export class AdminLog extends Context.Service<
  AdminLog,
  {
    /** Runs a write and logs it, in one transaction. */
    record<A, E, R>(
      caller: Caller,
      write: Effect.Effect<A, E, R>,
      describe: (result: A) => AdminAction,
    ): Effect.Effect<A, E | Unavailable, R>
    list(
      filter: { readonly orgId: string | undefined; readonly action: string | undefined },
      page: PageRequest,
    ): Effect.Effect<Page<AdminLogEntry>, Unavailable>
  }
>()("glacis/identity/AdminLog") {}

/**
 * Runs `write` and logs it in one transaction, so that neither exists without the other. `write` must therefore make no
 * network call.
 */
export const audited = <A, E, R>(
  caller: Caller,
  write: Effect.Effect<A, E, R>,
  describe: (result: A) => AdminAction,
): Effect.Effect<A, E | Unavailable, R | AdminLog> => AdminLog.use((log) => log.record(caller, write, describe))

export const listAdminLog = useCase({
  name: "listAdminLog",
  summary: "List what admins have changed",
  policy: forManagers,
  input: Schema.Struct({ org_id: Schema.optionalKey(Uuid), action: Schema.optionalKey(Text(64)), ...pageFields() }),
  output: PageOf(AdminLogEntry),
  run: Effect.fnUntraced(function* ({ org_id, action, ...page }, { caller }) {
    const adminLog = yield* AdminLog
    return yield* adminLog.list({ orgId: yield* visibleOrganization(caller, org_id), action }, page)
  }),
})
