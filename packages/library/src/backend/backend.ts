import type { InputSchema, OutputSchema, UseCase } from "@glacis/domain/kernel/access/use-case"
import type { DomainError } from "@glacis/domain/kernel/errors"
import { Data, type Effect } from "effect"
import type { CommandFailed } from "../command-failed.ts"
import type { App } from "../wiring/app.ts"

/** The server gave no usable answer, as opposed to refusing the call. */
export class ServerDown extends Data.TaggedError("ServerDown")<{ readonly detail: string }> {}

export type BackendError = DomainError | CommandFailed | ServerDown

/** Runs use cases on the local database or on a server, so that a command need not know which. */
export interface Backend {
  /** Undefined when the backend is the local database. */
  readonly server: { readonly url: string; readonly enrolled: boolean } | undefined
  readonly call: <Input extends InputSchema, Output extends OutputSchema>(
    useCase: UseCase<Input, Output, App>,
    input: Input["Encoded"] & object,
    options?: { readonly repeatable: true },
  ) => Effect.Effect<Output["Type"], BackendError>
  /** Does nothing when the backend is a server, which looks after its own data. */
  readonly ifLocal: <E>(effect: Effect.Effect<void, E, App>) => Effect.Effect<void, E>
}
