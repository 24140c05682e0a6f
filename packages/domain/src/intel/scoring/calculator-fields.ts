import { Schema } from "effect"
import { intBetween } from "../../kernel/paging.ts"

const largest = 1_000_000_000

/** Every input of a calculator may be left out. It then adds nothing, and the reply names it as absent. */
export const between = (minimum: number, maximum = largest) =>
  Schema.optionalKey(Schema.Finite.check(Schema.isBetween({ minimum, maximum })))

export const Cvss = between(0, 10)

export const Probability = between(0, 1)

export const Count = Schema.optionalKey(intBetween(0, largest))

export const YesOrNo = Schema.optionalKey(Schema.Boolean)

export const ByName = <Value extends Schema.Top>(value: Value) => Schema.Record(Schema.String, value)
