import { Context, type Effect, Schema } from "effect"
import type { Unavailable } from "../kernel/errors.ts"
import type { Page, PageRequest } from "../kernel/paging.ts"
import { OpenStruct } from "../kernel/shaping/visibility.ts"
import { Instant } from "../kernel/text.ts"
import type { WordedNotice } from "./notice.ts"
import type { Message } from "./outbox.ts"

export interface ClaimedMessage extends Message {
  /** The same on every attempt, so that a receiver can drop repeats. */
  readonly id: string
  readonly createdAt: string
  /** This one included. */
  readonly attempts: number
  /** The e-mail address of the user that a verdict was for, or the name of the device. */
  readonly requester: string | null
}

export const DeliveryStatus = Schema.Literals(["pending", "delivered", "failed"])
export type DeliveryStatus = typeof DeliveryStatus.Type

export const Delivery = OpenStruct({
  id: Schema.String,
  type: Schema.String,
  target: Schema.String,
  /** The message's title, which names the package. */
  subject: Schema.String,
  status: DeliveryStatus,
  /** It is pending, and the last attempt at its target failed. */
  failing: Schema.Boolean,
  attempts: Schema.Int,
  last_error: Schema.NullOr(Schema.String),
  created_at: Instant,
})
export type Delivery = typeof Delivery.Type

/** A callback's notice is left out, since it can be a whole report. */
export type StoredDelivery = Omit<Delivery, "subject"> & { readonly notice: WordedNotice | null }

export type DeliveryOutcome =
  | { readonly status: "delivered" }
  | { readonly status: "failed"; readonly error: string }
  | {
      readonly status: "pending"
      readonly error: string
      readonly retryAt: number
      /** The target's other messages wait until then, so that its backlog does not hold up everyone else's. */
      readonly targetRestsUntil: number
    }

/** The outbox's other end: what delivers its messages, and what shows how that went. */
export class DeliveryStore extends Context.Service<
  DeliveryStore,
  {
    /** Takes due messages, which no other worker gets before `until`. Unless settled by then, they fall due again. */
    claim(limit: number, until: number): Effect.Effect<ReadonlyArray<ClaimedMessage>, Unavailable>
    settle(message: ClaimedMessage, outcome: DeliveryOutcome): Effect.Effect<void, Unavailable>
    /**
     * Removes the delivered and failed messages queued before that time, and the records of what was notified before
     * it.
     */
    purge(before: number): Effect.Effect<void, Unavailable>
    /** `failed` includes the messages that are failing. */
    list(
      orgId: string,
      status: DeliveryStatus | undefined,
      page: PageRequest,
    ): Effect.Effect<Page<StoredDelivery>, Unavailable>
    /** The tenant's Standard Webhooks secret. */
    signingSecret(orgId: string): Effect.Effect<string, Unavailable>
    rotateSigningSecret(orgId: string): Effect.Effect<void, Unavailable>
  }
>()("glacis/notifications/DeliveryStore") {}
