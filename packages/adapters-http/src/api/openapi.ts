import { acceptsKind, type Policy } from "@glacis/domain/kernel/access/policy"
import { Record as Records, Schema } from "effect"
import { HttpApi, HttpApiEndpoint, HttpApiGroup, HttpApiSchema, OpenApi } from "effect/http-api"
import { graphqlRoute } from "../graphql/route.ts"
import { exportRoutes, snapshotRoute } from "../surfaces/export/routes.ts"
import { errorCodeHeader, errorMeanings } from "./error-codes.ts"
import { isInternalPath, isPublicPath } from "./public-paths.ts"
import { hasBody, pathParameters, type Route } from "./route.ts"
import { routeGroups } from "./routes.ts"

const meanings = Object.entries(errorMeanings)
  .map(([code, meaning]) => `${code}: ${meaning}`)
  .join("; ")

const Problem = Schema.Struct({
  detail: Schema.String,
  code: Schema.optionalKey(
    Schema.Literals(Records.keys(errorMeanings)).annotate({
      description: `With enable_extended_fields. The header ${errorCodeHeader} always has it. ${meanings}.`,
    }),
  ),
  errors: Schema.optionalKey(Schema.Array(Schema.Struct({ path: Schema.String, message: Schema.String }))),
}).annotate({ identifier: "Problem" })

const describePolicy = ({ accepts, flags, minTier, minRole }: Policy): string =>
  [
    accepts === "anyone" ? "Needs no credential." : `Callers: ${accepts.join(", ")}.`,
    minTier && `Tier: ${minTier} or above.`,
    minRole && `Role: ${minRole} or above.`,
    flags && `Flags: ${flags.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ")

const securityOf = (policy: Policy): ReadonlyArray<object> => {
  if (policy.accepts === "anyone") return []
  if (acceptsKind(policy, "internal")) return [{ internalKey: [], companionToken: [] }, { bearer: [] }]
  if (policy.plane === "internal") return [{ bearer: [] }]
  return [{ apiKey: [] }, { bearer: [] }, ...(acceptsKind(policy, "anonymous") ? [{}] : [])]
}

type Described = Pick<Route, "method" | "path" | "status"> & { readonly useCase: Omit<Route["useCase"], "run"> }

const toEndpoint = (route: Described) => {
  const { name, summary, policy, input, output } = route.useCase
  const inPath = pathParameters(route.path)
  const params = Records.filter(input.fields, (_, key) => inPath.includes(String(key)))
  const rest = Records.filter(input.fields, (_, key) => !inPath.includes(String(key)))
  const refusals = [401, 403, 404, 422, 429, 503].map((status) => Problem.pipe(HttpApiSchema.status(status)))
  const common = {
    params: Schema.Struct(params),
    success: output.pipe(HttpApiSchema.status(route.status)),
    error: refusals,
  }
  const endpoint =
    hasBody(route) && !Records.isEmptyRecord(rest)
      ? HttpApiEndpoint.make(route.method === "PUT" ? "PUT" : "POST")(name, route.path, {
          ...common,
          payload: Schema.Struct(rest),
        })
      : HttpApiEndpoint.make(route.method)(name, route.path, { ...common, query: Schema.Struct(rest) })
  return endpoint.annotateMerge(
    OpenApi.annotations({
      identifier: name,
      summary,
      description: describePolicy(policy),
      override: { security: securityOf(policy) },
    }),
  )
}

const inHeader = (name: string): object => ({ type: "apiKey", in: "header", name })

const bearer = { type: "http", scheme: "bearer", description: "A session token or a key" }

/** Some of the routes, as an API that OpenAPI and its UI are made from. */
const apiOf = (title: string, includes: (path: string) => boolean, securitySchemes: object) => (version: string) => {
  const described: Readonly<Record<string, ReadonlyArray<Described>>> = {
    ...routeGroups,
    graphql: [graphqlRoute],
    export: [...exportRoutes, snapshotRoute],
  }
  const groups = Object.entries(described).flatMap(([feature, routes]) => {
    const [first, ...others] = routes.filter(({ path }) => includes(path)).map(toEndpoint)
    return first === undefined ? [] : [HttpApiGroup.make(feature).add(first, ...others)]
  })
  const [first = HttpApiGroup.make("none"), ...others] = groups
  return HttpApi.make("glacis")
    .add(first, ...others)
    .annotateMerge(
      OpenApi.annotations({
        title,
        version,
        transform: (document) => ({ ...document, components: { ...document.components, securitySchemes } }),
      }),
    )
}

export const publicApi = apiOf("Glacis", isPublicPath, { apiKey: inHeader("X-API-Key"), bearer })

export const internalApi = apiOf("Glacis internal plane", isInternalPath, {
  internalKey: inHeader("x-int-key"),
  companionToken: inHeader("x-int-token"),
  bearer,
})
