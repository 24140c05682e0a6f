import { Effect, Schema } from "effect"
import { allowedPage } from "../../intel/cve/list-cves.ts"
import { type Call, useCase } from "../../kernel/access/use-case.ts"
import { invalidField } from "../../kernel/errors.ts"
import { pageFields } from "../../kernel/paging.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Text } from "../../kernel/text.ts"
import { advisoryOn } from "./advisory.ts"
import { entities } from "./entities/entities.ts"
import { EntityName, entityNamed, type SearchTerms, termNames } from "./entity.ts"
import { Envelope, enveloper } from "./envelope.ts"
import { IncludeInput, readInclude } from "./include.ts"
import { EntityInput, queryPolicy, viewerOf } from "./intel-access.ts"

/** The internal plane has larger pages. */
export const intelSearchInput = (defaultLimit: number, maxLimit: number) =>
  Schema.Struct({
    entity: EntityInput,
    q: Schema.optionalKey(Text(512)),
    vendor: Schema.optionalKey(Text(200)),
    product: Schema.optionalKey(Text(200)),
    purl: Schema.optionalKey(Text(512)),
    include: IncludeInput,
    ...pageFields(defaultLimit, maxLimit),
  })

const search = Effect.fnUntraced(function* (input: ReturnType<typeof intelSearchInput>["Type"], call: Call) {
  const { caller, flags } = call
  const name = yield* entityNamed(input.entity)
  const { advisory } = yield* readInclude(input.include)
  const entity = entities[name]
  const given = termNames.filter((term) => input[term]?.trim())
  // An unsupported filter is refused, since ignoring it would answer a different question.
  const foreign = given.find((term) => !entity.terms.includes(term))
  if (foreign !== undefined) return yield* invalidField(foreign, `A ${name} search takes ${entity.terms.join(", ")}`)

  const terms: SearchTerms = Object.fromEntries(given.map((term) => [term, input[term]?.trim()]))
  const page = yield* allowedPage(input, caller)
  const viewer = viewerOf(caller, input.entity)
  const { items, total, totalCapped = false } = yield* entity.search(terms, page, viewer)
  const wrap = yield* enveloper(name, caller)
  const wrapped = yield* Effect.forEach(items, (found) =>
    Effect.map(advisory ? advisoryOn(found.subject, viewer, flags) : Effect.succeed(null), (opinions) => ({
      ...wrap(found),
      advisory: opinions,
    })),
  )
  return { entity: name, total, total_capped: totalCapped, ...page, items: wrapped }
})

export const searchIntel = useCase({
  name: "searchIntel",
  summary: "Search one kind of entity",
  policy: queryPolicy,
  input: intelSearchInput(20, 200),
  output: OpenStruct({
    entity: EntityName,
    total: Schema.Int,
    total_capped: Schema.Boolean,
    limit: Schema.Int,
    offset: Schema.Int,
    items: Schema.Array(Envelope),
  }).annotate({ identifier: "IntelPage" }),
  run: search,
})
