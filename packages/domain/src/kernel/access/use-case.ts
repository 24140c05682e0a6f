import { type Effect, Schema } from "effect"
import type { DomainError, Unavailable } from "../errors.ts"
import type { Audience } from "../shaping/tier.ts"
import type { Caller } from "./caller.ts"
import type { Flags } from "./flags.ts"
import type { Policy } from "./policy.ts"

export interface Call {
  readonly caller: Caller
  readonly flags: Flags
  /**
   * Lets a use case hand a write to the transport, which encodes the reply, runs the write, and sends the reply only if
   * the write succeeded.
   */
  readonly beforeSending?: ((write: Effect.Effect<void, Unavailable>) => void) | undefined
}

/** A struct, so that a transport can fill its fields from a path, a query, a body or flags. */
export type InputSchema = Schema.Codec<unknown, unknown> & { readonly fields: Schema.Struct.Fields }

/** Plain JSON, with a visibility on every field. */
export type OutputSchema = Schema.Codec<unknown, unknown>

/** One thing that Glacis does, behind every transport. `run` returns every field; the gate shapes the reply. */
export interface UseCase<
  Input extends InputSchema = InputSchema,
  Output extends OutputSchema = OutputSchema,
  R = never,
  Name extends string = string,
> {
  /** Kept as a literal type: the console's client calls use cases by name. */
  readonly name: Name
  readonly summary: string
  readonly policy: Policy
  readonly input: Input
  readonly output: Output
  /** A quicker check than decoding with `output`, for a reply that can be very long. */
  readonly isReply?: (reply: unknown) => reply is Output["Type"]
  /** Whom the reply is shaped for, where that is not simply the caller's audience. */
  readonly audience?: (call: Call) => Audience
  run(input: Input["Type"], call: Call): Effect.Effect<Output["Type"], DomainError, R>
}

export const useCase = <Input extends InputSchema, Output extends OutputSchema, R, const Name extends string>(
  definition: UseCase<Input, Output, R, Name>,
): UseCase<Input, Output, R, Name> => definition

/** Checks a reply on the client's side. */
export const decodeReply = <Output extends OutputSchema>(
  { output, isReply }: Pick<UseCase<InputSchema, Output>, "output" | "isReply">,
  reply: unknown,
): Effect.Effect<Output["Type"], Schema.SchemaError> =>
  isReply === undefined
    ? Schema.decodeUnknownEffect(output)(reply)
    : Schema.decodeUnknownEffect(Schema.declare(isReply))(reply)
