import { Context, Effect, Schema } from "effect"
import { AllowlistStore } from "./allowlist-store.ts"

/** Whether an indeterminate linkage passes the gate, or needs an acknowledgement. */
export const Posture = Schema.Literals(["fail_open", "fail_closed"])
export type Posture = typeof Posture.Type

/** The posture set in the environment, which overrides the stored setting. */
export const PostureOverride = Context.Reference<string | undefined>("glacis/firewall/PostureOverride", {
  defaultValue: () => undefined,
})

export const currentPosture = Effect.gen(function* () {
  const allowlistStore = yield* AllowlistStore
  const setting = (yield* PostureOverride) ?? (yield* allowlistStore.storedPosture)
  const posture: Posture = setting?.toLowerCase() === "fail_closed" ? "fail_closed" : "fail_open"
  return posture
})
