import { AccountStore } from "@glacis/domain/identity/accounts/account-store"
import { operatorOf } from "@glacis/domain/kernel/access/caller"
import { invoke } from "@glacis/domain/kernel/access/gate"
import { decodeInput } from "@glacis/domain/kernel/access/input"
import { decodeReply } from "@glacis/domain/kernel/access/use-case"
import type { Audience } from "@glacis/domain/kernel/shaping/tier"
import { Effect } from "effect"
import { CommandFailed } from "../command-failed.ts"
import type { App } from "../wiring/app.ts"
import type { Backend } from "./backend.ts"

export interface Operator {
  /** A name or an id; the default organisation when left out. */
  readonly org?: string | undefined
  /** Whom replies are shaped for; enterprise when left out. */
  readonly tier?: Audience | undefined
}

export const operatorCaller = Effect.fnUntraced(function* ({ org, tier = "enterprise" }: Operator) {
  const accounts = yield* AccountStore
  const namesakes = org === undefined ? [] : yield* accounts.organizationsNamed(org)
  if (namesakes.length > 1) {
    return yield* new CommandFailed({
      detail: `Several organisations are named ${org}. Use an id: ${namesakes.join(", ")}`,
    })
  }
  const organization = yield* accounts.findOrganization(org)
  if (organization === undefined) return yield* new CommandFailed({ detail: `There is no organisation ${org}` })
  return operatorOf(organization, tier)
})

/** Runs use cases on the ports in scope, with no credential. */
export const operatorBackend = Effect.fnUntraced(function* (operator: Operator) {
  const app = yield* Effect.context<App>()
  const identify = Effect.succeed(yield* operatorCaller(operator))
  const backend: Backend = {
    server: undefined,
    call: (useCase, input) =>
      invoke(useCase, { identify, input: decodeInput(useCase.input, input) }).pipe(
        Effect.flatMap((reply) => Effect.orDie(decodeReply(useCase, reply))),
        Effect.provideContext(app),
      ),
    ifLocal: (effect) => Effect.provideContext(effect, app),
  }
  return backend
})
