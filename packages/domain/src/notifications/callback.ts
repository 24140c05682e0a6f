import { Effect, Schema } from "effect"
import { Refused } from "../kernel/errors.ts"
import { Text } from "../kernel/text.ts"
import { Notifier } from "./notifier.ts"
import { Outbox } from "./outbox.ts"
import { isWebUrl } from "./target.ts"

export const CallbackUrl = Text(2048).check(
  Schema.makeFilter((text: string) => isWebUrl(text) || "Expected an http or https URL"),
)

/** Refuses at once a URL that could never be called. A host that merely does not resolve yet is accepted. */
export const vetCallback = (url: string): Effect.Effect<void, Refused, Notifier> =>
  Notifier.use((notifier) => notifier.vet(url)).pipe(
    Effect.catch(({ final, detail }) =>
      final ? Effect.fail(new Refused({ detail: `callback_url: ${detail}` })) : Effect.void,
    ),
  )

/** Posts `body`, signed and with retries, to a URL that a caller supplied. The URL is vetted again on each attempt. */
export const sendCallback = Effect.fnUntraced(function* (orgId: string, url: string, body: unknown) {
  const outbox = yield* Outbox
  yield* vetCallback(url)
  yield* outbox.enqueue([{ orgId, target: url, notice: { type: "callback", data: body } }])
})
