import { Effect, Schema } from "effect"
import { invalidField } from "../kernel/errors.ts"
import { FilledText } from "../kernel/text.ts"
import { slackRefusal } from "./slack-channels.ts"
import { parseTarget, targetsIn, whyNoTarget } from "./target.ts"

const maxTargets = 20

export const TargetLines = Schema.Array(FilledText(2048)).check(Schema.isMaxLength(maxTargets))

/** Splits what a user wrote into single targets. Refuses a target that the tenant could never be notified at. */
export const resolveTargets = Effect.fnUntraced(function* (orgId: string, lines: ReadonlyArray<string>) {
  const refusal = (message: string) => invalidField("notifications", message)
  const targets = new Set<string>()
  for (const line of lines) {
    for (const target of targetsIn(line) ?? (yield* refusal(whyNoTarget(line)))) targets.add(target)
  }
  if (targets.size > maxTargets) return yield* refusal(`Expected at most ${maxTargets} targets`)
  for (const target of [...targets].map(parseTarget)) {
    const barred = target?.kind === "slack" ? yield* slackRefusal(orgId, target.channel) : undefined
    if (barred !== undefined) return yield* refusal(barred)
  }
  return [...targets]
})
