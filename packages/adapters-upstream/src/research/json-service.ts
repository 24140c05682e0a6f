import { BadUpstream, Unavailable } from "@glacis/domain/kernel/errors"
import type { BrokerError } from "@glacis/domain/research/key-broker"
import { type Duration, Effect, Schema } from "effect"
import { readCapped } from "../web/read-body.ts"
import type { Web, WebRequest } from "../web/web.ts"

export interface JsonCall extends Omit<WebRequest, "body"> {
  readonly url: string
  readonly body?: object
}

/** Calls an API that takes a secret. Its errors say the status alone, since a body may repeat that secret. */
export const jsonService = (
  web: Web["Service"],
  name: string,
  patience: Duration.Input,
  /** What the service means by a status. */
  refusals: Readonly<Record<number, string>> = {},
) => {
  const unavailable = (cause: string) => new Unavailable({ detail: `${name} is unavailable: ${cause}` })
  const invalid = () => new BadUpstream({ detail: `${name} gave an answer that Glacis cannot read` })

  /** Gives nothing for a 404. */
  return <A>(
    { url, method, headers, body }: JsonCall,
    schema: Schema.Codec<A, unknown>,
  ): Effect.Effect<A | undefined, BrokerError> =>
    Effect.gen(function* () {
      const request = {
        method,
        headers: { ...headers, "content-type": "application/json" },
        ...(body && { body: JSON.stringify(body) }),
      }
      const response = yield* Effect.mapError(web.send(url, request), () => unavailable("it cannot be reached"))
      const status = response.statusCode
      const refusal = refusals[status]
      if (refusal !== undefined) return yield* new BadUpstream({ detail: `${name} ${refusal} (${status})` })
      if (status === 404) return undefined
      if ([401, 403, 429, 503].includes(status)) return yield* unavailable(`it answered ${status}`)
      if (status >= 300) return yield* new BadUpstream({ detail: `${name} answered ${status}` })
      const text = yield* Effect.tryPromise({
        try: async () => String(await readCapped(response.body, 2 ** 20)),
        catch: invalid,
      })
      return yield* Effect.mapError(Schema.decodeEffect(Schema.fromJsonString(schema))(text || "null"), invalid)
    }).pipe(
      Effect.scoped,
      Effect.timeoutOrElse({ duration: patience, orElse: () => Effect.fail(unavailable("it did not answer in time")) }),
    )
}
