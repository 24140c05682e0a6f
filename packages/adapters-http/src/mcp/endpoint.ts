import type { Caller } from "@glacis/domain/kernel/access/caller"
import { Context, type Effect } from "effect"

export interface ToolExchange {
  /** Does not count against the caller's rate. */
  readonly isFree: boolean
  readonly answer: (caller: Caller) => Effect.Effect<{ readonly status: number; readonly body?: object }>
}

/** What speaks JSON-RPC at the tool paths. The server sees to credentials, rates and the size of the body. */
export class ToolEndpoint extends Context.Service<
  ToolEndpoint,
  {
    open(post: {
      readonly headers: Readonly<Record<string, string | undefined>>
      readonly text: string
    }): Effect.Effect<ToolExchange>
  }
>()("glacis/http/ToolEndpoint") {}
