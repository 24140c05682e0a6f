import { Clock, Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { OpenStruct, open } from "../../kernel/shaping/visibility.ts"
import { authorityOver } from "../../policy/authority.ts"
import type { Scope } from "../../policy/cascade.ts"
import { BulkIds, openBulk, preview, previewFields } from "../decisions/bulk-decision.ts"
import { exceptionUsers, proposalOf } from "./exception.ts"
import { ExceptionStore } from "./exception-store.ts"

export const bulkPreview = useCase({
  name: "previewBulkExceptions",
  summary: "Count what a bulk decision would do. Changes nothing.",
  policy: exceptionUsers,
  input: Schema.Struct({ exception_ids: BulkIds, action: Schema.Literals(["approve", "reject"]) }),
  output: Schema.Struct({
    ...previewFields,
    ...open({
      by_scope: OpenStruct({ user: Schema.Int, team: Schema.Int, org: Schema.Int }),
      org_scope_count: Schema.Int,
    }),
  }),
  run: Effect.fnUntraced(function* ({ exception_ids, action }, { caller }) {
    const exceptionStore = yield* ExceptionStore
    const { decider, ids } = yield* openBulk(caller, "exception_ids", exception_ids)
    const found = yield* exceptionStore.findMany(ids)
    // A request that the decider may not see counts exactly as one that does not exist.
    const visible = found.filter(({ allowRequest }) => authorityOver(decider, allowRequest).may !== "nothing")
    const permitted = visible.filter(({ allowRequest }) => authorityOver(decider, allowRequest).may === "decide")
    const now = yield* Clock.currentTimeMillis
    const proposals = permitted.map((each) => proposalOf(each, now))
    const at = (scope: Scope): number => visible.filter(({ request }) => request.scope === scope).length
    return {
      ...(yield* preview(action, ids.length, proposals)),
      // A request for one device is as narrow as one for a user.
      by_scope: { user: at("user") + at("endpoint"), team: at("team"), org: at("org") },
      org_scope_count: at("org"),
    }
  }),
})
