import type { Caller } from "@glacis/domain/kernel/access/caller"
import type { FlagName, FlagStore } from "@glacis/domain/kernel/access/flags"
import { decodeInput } from "@glacis/domain/kernel/access/input"
import type { Policy } from "@glacis/domain/kernel/access/policy"
import type { InputSchema, OutputSchema, UseCase } from "@glacis/domain/kernel/access/use-case"
import type { DomainError } from "@glacis/domain/kernel/errors"
import type { Meters } from "@glacis/domain/kernel/metering/meters"
import { Effect, type JsonSchema, Predicate, Record as Records, Schema } from "effect"
import { type Markdown, md, type Optional, paragraphs, series } from "./markdown.ts"
import { type Access, callThroughGate, offered } from "./offer.ts"

export interface ToolResult {
  readonly text: string
  readonly data: unknown
}

/** A use case as a model sees it. Every dialect is a rendering of these. */
export interface Tool<R = never> {
  readonly name: string
  readonly description: string
  readonly policy: Policy
  /** A call leaves something behind, such as a job or an approval request. */
  readonly writes: boolean
  /** It refuses an internal key that belongs to no organisation. */
  readonly needsTenant: boolean
  readonly inputSchema: () => JsonSchema.JsonSchema
  readonly call: (
    caller: Caller,
    given: Readonly<Record<string, unknown>>,
  ) => Effect.Effect<ToolResult, DomainError, R | FlagStore | Meters>
}

interface ToolDefinition<Input extends InputSchema, Output extends OutputSchema> {
  readonly description: string
  /** What each argument means. Its type and its bounds come from the schema. */
  readonly hints: { readonly [Name in keyof Input["fields"]]: string }
  /** Replaces the use case's input schema, where the tool accepts less or can describe its input more exactly. */
  readonly input?: Schema.Codec<Input["Type"], unknown>
  readonly access?: Access
  /** Needed beside the use case's own flags. */
  readonly flag?: FlagName
  readonly writes?: true
  readonly needsTenant?: true
  /** Gets the reply after the gate has shaped it, and so cannot tell what the caller's tier hides. */
  readonly text: (reply: Output["Type"], input: Input["Type"]) => Markdown
}

/** Without references, which several clients do not follow, and with `properties` even where there are none. */
export const toInputSchema = (input: Schema.Top, hints: Readonly<Record<string, string>>): JsonSchema.JsonSchema => {
  const { schema } = Schema.toJsonSchemaDocument(input, { referencePolicy: () => undefined })
  const described = Records.map(Predicate.isObject(schema.properties) ? schema.properties : {}, (property, name) => ({
    ...(Predicate.isObject(property) && property),
    description: hints[name],
  }))
  return { type: "object", properties: described, ...(Array.isArray(schema.required) && { required: schema.required }) }
}

/** Some models send null for every argument that they do not mean to give. */
export const decodeArguments = <A>(input: Schema.Codec<A, unknown>, given: Readonly<Record<string, unknown>>) =>
  decodeInput(input, Records.filter(given, Predicate.isNotNull))

/** They are reported, since a misspelt filter would otherwise look like a filter that matched everything. */
export const unknownArguments = (given: object, hints: object): Optional => {
  const unknown = Object.keys(given).filter((argument) => !Object.hasOwn(hints, argument))
  return unknown.length > 0 && md`**Ignored, as this tool has no such argument:** ${series(unknown)}.`
}

export const tool = <Input extends InputSchema, Output extends OutputSchema, R>(
  name: string,
  original: UseCase<Input, Output, R>,
  {
    description,
    hints,
    input = original.input,
    access,
    flag,
    writes,
    needsTenant,
    text,
  }: ToolDefinition<Input, Output>,
): Tool<R> => {
  const useCase = offered(original, access)
  const flags = [...(useCase.policy.flags ?? []), ...(flag === undefined ? [] : [flag])]
  return {
    name,
    description,
    policy: { ...useCase.policy, flags },
    writes: writes ?? false,
    needsTenant: needsTenant ?? false,
    inputSchema: () => toInputSchema(input, hints),
    call: Effect.fnUntraced(function* (caller, given) {
      const decoding = yield* Effect.cached(decodeArguments(input, given))
      const data = yield* callThroughGate(useCase, caller, decoding)
      const reply = yield* Effect.orDie(Schema.decodeUnknownEffect<Output>(useCase.output)(data))
      return { text: String(paragraphs(unknownArguments(given, hints), text(reply, yield* decoding))), data }
    }),
  }
}
