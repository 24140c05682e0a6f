import { Effect, Schema } from "effect"
import { audited } from "../../identity/admin-log.ts"
import { forGlobalAdmins } from "../../kernel/access/role-authority.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { AllowlistStore } from "./allowlist-store.ts"
import { currentPosture, Posture, PostureOverride } from "./posture.ts"

const PostureView = OpenStruct({ value: Posture, set_by_environment: Schema.Boolean })

const postureView = Effect.gen(function* () {
  return { value: yield* currentPosture, set_by_environment: (yield* PostureOverride) !== undefined }
})

export const getPosture = useCase({
  name: "getGatePosture",
  summary: "Show how the malicious gate treats an indeterminate linkage",
  policy: forGlobalAdmins,
  input: Schema.Struct({}),
  output: PostureView,
  run: () => postureView,
})

export const setPosture = useCase({
  name: "setGatePosture",
  summary: "Store the malicious gate's posture, and show the one in force",
  policy: forGlobalAdmins,
  input: Schema.Struct({ value: Posture }),
  output: PostureView,
  run: Effect.fnUntraced(function* ({ value }, { caller }) {
    const allowlistStore = yield* AllowlistStore
    yield* audited(caller, allowlistStore.storePosture(value), () => ({
      action: "setting.update",
      orgId: null,
      target: "allowlist_malicious_gate_posture",
      detail: { value },
    }))
    return yield* postureView
  }),
})
