import { Schema, Struct } from "effect"
import { type InputSchema, type OutputSchema, type UseCase, useCase } from "../../kernel/access/use-case.ts"
import { internalPolicy } from "../../kernel/internal/policy.ts"

/** A public use case for internal keys. It keeps its flags and its counters, and loses its tiers and quotas. */
export const mirror = <Input extends InputSchema, Output extends OutputSchema, R>(
  original: UseCase<Input, Output, R>,
  input: NoInfer<Input> = original.input,
) => {
  const { flags = [], usage = [] } = original.policy
  const mirrored = useCase({
    ...original,
    name: `${original.name}Internally`,
    policy: { ...internalPolicy(...flags), usage },
    input,
  })
  // Some mirrors are given another output, which the original's check would not fit.
  return Struct.omit(mirrored, ["isReply"])
}

/** The same input with higher limits on some fields. */
export const widened = <Fields extends Schema.Struct.Fields>(
  { input }: { readonly input: Schema.Struct<Fields> },
  wider: NoInfer<Partial<Fields>>,
): Schema.Struct<Fields> => {
  const struct = Schema.Struct<Fields>({ ...input.fields, ...wider })
  return input.ast.checks === undefined ? struct : struct.check(...input.ast.checks)
}
