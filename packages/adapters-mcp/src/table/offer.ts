import type { Caller } from "@glacis/domain/kernel/access/caller"
import { invoke } from "@glacis/domain/kernel/access/gate"
import type { Policy } from "@glacis/domain/kernel/access/policy"
import type { InputSchema, OutputSchema, UseCase } from "@glacis/domain/kernel/access/use-case"
import type { InvalidInput } from "@glacis/domain/kernel/errors"
import { Effect } from "effect"

/** What differs from the use case's policy on REST. Its flags, quota and counters always stay. */
export type Access = Partial<Pick<Policy, "accepts" | "minTier">>

/** Offers a use case as a tool, which accepts other kinds of key than the use case's REST route does. */
export const offered = <Input extends InputSchema, Output extends OutputSchema, R>(
  useCase: UseCase<Input, Output, R>,
  access: Access = {},
): UseCase<Input, Output, R> => ({
  ...useCase,
  policy: { ...useCase.policy, accepts: ["mcp", "fetch", "internal", "session"], ...access },
})

export const callThroughGate = <Input extends InputSchema, Output extends OutputSchema, R>(
  useCase: UseCase<Input, Output, R>,
  caller: Caller,
  input: Effect.Effect<Input["Type"], InvalidInput>,
) => invoke(useCase, { identify: Effect.succeed(caller), input, countsAs: "mcp_calls", prepaid: true })
