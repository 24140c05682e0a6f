import type { Caller } from "@glacis/domain/kernel/access/caller"
import type { FlagStore } from "@glacis/domain/kernel/access/flags"
import type { DomainError } from "@glacis/domain/kernel/errors"
import type { Meters } from "@glacis/domain/kernel/metering/meters"
import { Cause, Effect } from "effect"
import type { ToolServices } from "../tools.ts"
import { failAsRpc, RpcError, rpcError } from "./errors.ts"
import type { Message } from "./message.ts"

export type McpServices = ToolServices | FlagStore | Meters

/** Who asks, and which build of Glacis answers. */
export interface Session {
  readonly caller: Caller
  readonly version: string
}

export type Method = (
  session: Session,
  params: Readonly<Record<string, unknown>>,
) => Effect.Effect<object, DomainError | RpcError, McpServices>

/** One way to present the tools and resources over JSON-RPC: its methods, by name. */
export type Dialect = ReadonlyMap<string, Method>

export const serverInfo = (version: string) => ({ name: "glacis", version })

export const logOutage = (error: DomainError | RpcError): Effect.Effect<void> =>
  error._tag === "Unavailable" && error.cause ? Effect.logError("A tool call failed", error.cause) : Effect.void

export const answerDefect =
  (method: string) =>
  (defect: unknown): Effect.Effect<never, RpcError> =>
    Effect.andThen(Effect.logError(`${method} failed`, Cause.die(defect)), rpcError("failed", "Internal server error"))

export const dispatch = (
  dialect: Dialect,
  session: Session,
  { method, params }: Message,
): Effect.Effect<object, RpcError, McpServices> =>
  Effect.suspend(
    () => dialect.get(method)?.(session, params ?? {}) ?? rpcError("methodNotFound", method.slice(0, 100)),
  ).pipe(
    Effect.tapError(logOutage),
    Effect.catch((error) => (error instanceof RpcError ? Effect.fail(error) : failAsRpc(error))),
    Effect.catchDefect(answerDefect(method)),
  )
