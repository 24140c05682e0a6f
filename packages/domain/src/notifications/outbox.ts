import { Context, type Effect } from "effect"
import type { Unavailable } from "../kernel/errors.ts"
import type { Notice } from "./notice.ts"

/** A notice on its way to one of a tenant's targets. */
export interface Message {
  readonly orgId: string
  readonly target: string
  readonly notice: Notice
}

/** Where messages wait to be delivered. */
export class Outbox extends Context.Service<
  Outbox,
  {
    /** Returns once the messages are on disk. Inside a transaction they share its fate. */
    enqueue(messages: ReadonlyArray<Message>): Effect.Effect<void, Unavailable>
    /**
     * Queues `compose`'s messages for the news whose keys the tenant has not been notified of since `since`, and gives
     * that news. When calls race, each key goes to exactly one of them.
     */
    enqueueUntold<News extends { readonly key: string }>(
      orgId: string,
      news: ReadonlyArray<News>,
      since: number,
      compose: (untold: ReadonlyArray<News>) => ReadonlyArray<Message>,
    ): Effect.Effect<ReadonlyArray<News>, Unavailable>
  }
>()("glacis/notifications/Outbox") {}
