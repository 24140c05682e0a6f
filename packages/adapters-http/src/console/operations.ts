import { callerRefusal, flagRefusal } from "@glacis/domain/kernel/access/policy"
import { useCase } from "@glacis/domain/kernel/access/use-case"
import { OpenStruct } from "@glacis/domain/kernel/shaping/visibility"
import { Effect, Schema } from "effect"
import type { Route } from "../api/route.ts"

const Operation = OpenStruct({
  name: Schema.String,
  method: Schema.String,
  path: Schema.String,
  /** What the gate would answer this caller. */
  refusal: Schema.NullOr(Schema.String),
})

const takesSessions = ({ path, useCase: { policy } }: Route<unknown>): boolean =>
  path.startsWith("/api/") && (policy.accepts === "anyone" || policy.accepts.includes("session"))

/** The console learns its addresses here, so it holds no copy of the route table or of who may call what. */
export const operationLister = (routes: () => ReadonlyArray<Route<unknown>>) =>
  useCase({
    name: "listOperations",
    summary: "List the routes that are on and take a session, and which of them you may call",
    policy: { accepts: ["anonymous", "session"] },
    input: Schema.Struct({}),
    output: OpenStruct({ signed_in: Schema.Boolean, items: Schema.Array(Operation) }),
    run: (_, { caller, flags }) => {
      const signedIn = caller.kind === "session"
      const items = routes()
        .filter((route) => takesSessions(route) && flagRefusal(route.useCase.policy, flags) === undefined)
        .map(({ method, path, useCase: { name, policy } }) => ({
          name,
          method,
          path,
          refusal: callerRefusal(policy, caller, flags)?.detail ?? null,
        }))
      return Effect.succeed({
        signed_in: signedIn,
        items: signedIn ? items : items.filter(({ refusal }) => refusal === null),
      })
    },
  })
