import { cveReaders } from "@glacis/domain/intel/cve/cve-access"
import type { Policy } from "@glacis/domain/kernel/access/policy"
import { Schema } from "effect"

const JsonObject = Schema.Record(Schema.String, Schema.Unknown)

const policy: Policy = { accepts: cveReaders }

/** Described as a route is, but served by a handler of its own: its fields pass the gate one by one. */
export const graphqlRoute = {
  method: "POST",
  path: "/api/v1/graphql",
  status: 200,
  useCase: {
    name: "graphql",
    summary: "Answer a GraphQL query. Introspect it for the schema",
    policy,
    input: Schema.Struct({
      query: Schema.String,
      variables: Schema.optionalKey(Schema.NullOr(JsonObject)),
      operationName: Schema.optionalKey(Schema.NullOr(Schema.String)),
    }),
    output: Schema.Struct({
      data: Schema.optionalKey(Schema.NullOr(JsonObject)),
      errors: Schema.optionalKey(Schema.Array(JsonObject)),
    }),
  },
} as const
