import { Context, Data, type Effect } from "effect"
import type { ClaimedMessage } from "./delivery-store.ts"
import type { SlackGrant, Target } from "./target.ts"
import type { Wording } from "./wording.ts"

export class DeliveryFailed extends Data.TaggedError("DeliveryFailed")<{
  readonly detail: string
  /** Trying again cannot help. */
  readonly final: boolean
}> {}

export class Notifier extends Context.Service<
  Notifier,
  {
    deliver(target: Target, message: ClaimedMessage, signingSecret: string): Effect.Effect<void, DeliveryFailed>
    /** Whether an SMTP server is set. */
    readonly canMail: boolean
    /** Whether a Slack app is set. */
    readonly canSlack: boolean
    readonly slackGrants: ReadonlyArray<SlackGrant>
    /** Sends one e-mail now. Gives false when no SMTP server is set. */
    mail(address: string, messageId: string, wording: Wording): Effect.Effect<boolean, DeliveryFailed>
    /** Checks the URL as a delivery would, without connecting. */
    vet(url: string): Effect.Effect<void, DeliveryFailed>
  }
>()("glacis/notifications/Notifier") {}
