import { Effect, Option, Schema } from "effect"
import { RpcError, rpcError } from "../protocol/errors.ts"
import { Params } from "../protocol/message.ts"
import { mirroredHeaders } from "../protocol/revisions.ts"
import type { Answerer } from "./stdio.ts"

export interface Remote {
  readonly url: string
  /** A key, or a session's token. */
  readonly key: string
  /** Must follow no redirect, which could carry the key elsewhere. */
  readonly fetch: (
    url: string,
    init: { method: string; headers: Record<string, string>; body: string; signal: AbortSignal },
  ) => Promise<Pick<Response, "status" | "text"> & { readonly headers: Pick<Headers, "get"> }>
}

const Details = Schema.StructWithRest(Schema.Struct({ details: Schema.String }), [Params])

const decodeAnswer = Schema.decodeUnknownOption(
  Schema.fromJsonString(
    Schema.Union([
      Schema.Struct({ result: Params }),
      Schema.Struct({ error: Schema.Struct({ code: Schema.Int, message: Schema.String, data: Details }) }),
      Schema.Struct({ detail: Schema.String, code: Schema.optionalKey(Schema.String) }),
    ]),
  ),
)

/** Forwards each message to a server. An HTTP refusal becomes a JSON-RPC error, so that the client shows it. */
export const answerThrough = ({ url, key, fetch }: Remote): Answerer<never> =>
  Effect.fnUntraced(function* (message) {
    const headers = {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "x-api-key": key,
      ...mirroredHeaders(message),
    }
    const { response, text } = yield* Effect.tryPromise({
      try: async (signal) => {
        const body = JSON.stringify(message)
        const sent = await fetch(url, { method: "POST", headers, body, signal })
        return { response: sent, text: await sent.text() }
      },
      catch: (error) => rpcError("failed", `Cannot reach ${url}: ${error instanceof Error ? error.message : error}`),
    })
    const answer = Option.getOrElse(decodeAnswer(text), () => ({ detail: "not as a Glacis server does" }))
    if ("result" in answer) return answer.result
    if ("error" in answer) return yield* new RpcError(answer.error)
    const wait = response.headers.get("retry-after")
    const details = `${url} answered ${response.status}: ${answer.detail}${wait ? `. Try again in ${wait} s` : ""}`
    const fault = [401, 403].includes(response.status) ? "denied" : "failed"
    return yield* rpcError(fault, details, "code" in answer ? { code: answer.code } : {})
  })
