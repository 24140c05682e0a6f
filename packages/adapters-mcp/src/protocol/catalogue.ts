import { type Caller, organizationIdOf } from "@glacis/domain/kernel/access/caller"
import { FlagStore } from "@glacis/domain/kernel/access/flags"
import { decodeInput } from "@glacis/domain/kernel/access/input"
import { acceptsKind, callerRefusal, flagRefusal, type Policy } from "@glacis/domain/kernel/access/policy"
import { Forbidden } from "@glacis/domain/kernel/errors"
import { reaches } from "@glacis/domain/kernel/shaping/tier"
import { Data, Effect, Schema } from "effect"
import { capitalize } from "effect/String"
import { resources } from "../resources.ts"
import { tools } from "../tools.ts"
import { rpcError } from "./errors.ts"
import { Params } from "./message.ts"

/** A tool or resource is not offered. Each dialect reports this in its own way. */
export class NotOffered extends Data.TaggedError("NotOffered")<{ readonly name: string }> {}

const switchedOn = <Entry extends { readonly policy: Policy }>(entries: ReadonlyArray<Entry>) =>
  FlagStore.use(({ current }) =>
    Effect.map(current, ({ enabled }) => entries.filter(({ policy }) => flagRefusal(policy, enabled) === undefined)),
  )

/**
 * What the caller can call. Without extended fields, what needs a higher tier is listed too, and says so when called.
 */
const listFor = Effect.fnUntraced(function* <Entry extends { readonly policy: Policy; readonly needsTenant?: boolean }>(
  caller: Caller,
  entries: ReadonlyArray<Entry>,
) {
  const flagStore = yield* FlagStore
  const { enabled } = yield* flagStore.current
  const canCall = ({ policy, needsTenant }: Entry): boolean =>
    enabled.has("enable_extended_fields")
      ? callerRefusal(policy, caller, enabled) === undefined && !(needsTenant && organizationIdOf(caller) === undefined)
      : caller.kind !== "bundle" || acceptsKind(policy, caller.kind)
  return yield* switchedOn(entries.filter(canCall))
})

export const listTools = (caller: Caller) => listFor(caller, tools)

export const listResources = (caller: Caller) => listFor(caller, resources)

const readParams = <A>(schema: Schema.Codec<A, unknown>, params: unknown) =>
  Effect.mapError(decodeInput(schema, params), ({ detail }) => rpcError("invalidParams", detail))

const Name = Schema.String.check(Schema.isMaxLength(2048))

export const CallParams = Schema.Struct({ name: Name, arguments: Schema.optionalKey(Schema.NullOr(Params)) })

export const callTool = Effect.fnUntraced(function* (caller: Caller, params: unknown) {
  const { name, arguments: given } = yield* readParams(CallParams, params)
  const tool = (yield* switchedOn(tools)).find((candidate) => candidate.name === name)
  if (tool === undefined) return yield* new NotOffered({ name })
  const { minTier = "free" } = tool.policy
  return yield* Effect.catchTag(tool.call(caller, given ?? {}), "Forbidden", (refusal) =>
    Effect.fail(
      reaches(caller.audience, minTier)
        ? refusal
        : new Forbidden({ detail: `${name} requires ${capitalize(minTier)} tier` }),
    ),
  )
})

export const mimeType = "application/json"

export const readResource = Effect.fnUntraced(function* (caller: Caller, params: unknown) {
  const { uri } = yield* readParams(Schema.Struct({ uri: Name }), params)
  for (const { match, read } of yield* switchedOn(resources)) {
    const fields = match(uri)
    if (fields !== undefined)
      return { contents: [{ uri, mimeType, text: JSON.stringify(yield* read(caller, fields)) }] }
  }
  return yield* new NotOffered({ name: uri })
})
