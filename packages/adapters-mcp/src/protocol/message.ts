import { jsonExcess, requestJsonLimits } from "@glacis/domain/kernel/json-limits"
import { Effect, Option, Predicate, Schema } from "effect"
import { RpcError, rpcError } from "./errors.ts"

const Id = Schema.Union([Schema.String, Schema.Finite])
export type Id = typeof Id.Type

export const Params = Schema.Record(Schema.String, Schema.Unknown)

const Message = Schema.Struct({
  jsonrpc: Schema.Literal("2.0"),
  id: Schema.optionalKey(Id),
  method: Schema.String,
  params: Schema.optionalKey(Schema.NullOr(Params)),
})

/** Without an id it is a notification. */
export type Message = typeof Message.Type

export interface Received {
  /** Null when the text has none that can be read. */
  readonly id: Id | null
  readonly message: Message | RpcError
}

/** As large as the largest body that REST takes for the same use cases. */
const maxMessageBytes = 2 ** 20

const parseJson = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Unknown))

const faultOf = (json: unknown): string => {
  if (json === undefined) return "The message is not JSON"
  if (Array.isArray(json)) return "Batches are not supported: send each request by itself"
  return 'Expected an object with jsonrpc "2.0", a method, an id that is a string or a number, and params as an object'
}

export const receive = (text: string): Received => {
  const excess = jsonExcess(text, requestJsonLimits)
  if (excess !== undefined) return { id: null, message: rpcError("invalidRequest", `The message ${excess}`) }
  const json = Option.getOrUndefined(parseJson(text))
  const id = Predicate.hasProperty(json, "id") && Schema.is(Id)(json.id) ? json.id : null
  if (Buffer.byteLength(text) > maxMessageBytes) {
    return { id, message: rpcError("invalidRequest", `The message is over the limit of ${maxMessageBytes} bytes`) }
  }
  return { id, message: Schema.is(Message)(json) ? json : rpcError("invalidRequest", faultOf(json)) }
}

export const isNotification = ({ id, message }: Received): boolean => id === null && !(message instanceof RpcError)

export type Response = { readonly jsonrpc: "2.0"; readonly id: Id | null } & (
  | { readonly result: object }
  | { readonly error: Pick<RpcError, "code" | "message" | "data"> }
)

export const failure = (id: Id | null, { code, message, data }: RpcError): Response => ({
  jsonrpc: "2.0",
  id,
  error: { code, message, data },
})

export const respond = <R>(id: Id | null, answer: Effect.Effect<object, RpcError, R>) =>
  Effect.match(answer, {
    onSuccess: (result): Response => ({ jsonrpc: "2.0", id, result }),
    onFailure: (error) => failure(id, error),
  })
