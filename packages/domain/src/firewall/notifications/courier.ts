import { Context, Data, type Effect } from "effect"
import type { Wording } from "./notice.ts"
import type { ClaimedMessage } from "./outbox.ts"
import type { Target } from "./target.ts"

export class DeliveryFailed extends Data.TaggedError("DeliveryFailed")<{
  readonly detail: string
  /** Trying again cannot help. */
  readonly final: boolean
}> {}

export class Courier extends Context.Service<
  Courier,
  {
    deliver(target: Target, message: ClaimedMessage, signingSecret: string): Effect.Effect<void, DeliveryFailed>
    /** Whether an SMTP server is set. */
    readonly canMail: boolean
    /** Sends one e-mail now. Gives false when no SMTP server is set. */
    mail(address: string, messageId: string, wording: Wording): Effect.Effect<boolean, DeliveryFailed>
    /** Fails as a delivery to the URL would before it connects. */
    vet(url: string): Effect.Effect<void, DeliveryFailed>
  }
>()("glacis/firewall/Courier") {}
