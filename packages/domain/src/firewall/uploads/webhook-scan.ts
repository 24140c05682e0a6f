import { Effect, Schema } from "effect"
import { memberOf } from "../../kernel/access/caller.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { buildFields, toBuildContext } from "../../kernel/build-context.ts"
import { project } from "../../kernel/shaping/projector.ts"
import { Optional } from "../../kernel/text.ts"
import { CallbackUrl, sendCallback, vetCallback } from "../../notifications/callback.ts"
import { Lockfiles, scanFiles, scanFlags } from "./scan-files.ts"
import { ScanReply } from "./scan-view.ts"

const blankOrigin = { source: "", event_type: "", repository: "", ref: "" }

export const scanWebhook = useCase({
  name: "scanWebhook",
  summary: "Judge the lockfiles of a pull request or a build",
  policy: { flags: scanFlags, accepts: ["webhook"], usage: ["firewall_calls"] },
  input: Schema.Struct({
    ...buildFields,
    lockfiles: Lockfiles,
    callback_url: Optional(CallbackUrl),
    allow_stale: Optional(Schema.Boolean),
    allow_unchecked: Optional(Schema.Boolean),
  }),
  output: ScanReply,
  run: Effect.fnUntraced(function* (input, call) {
    const { lockfiles, callback_url, allow_stale, allow_unchecked, ...build } = input
    const { orgId } = yield* memberOf(call.caller)
    if (callback_url) yield* vetCallback(callback_url)
    const origin = { ...blankOrigin, ...toBuildContext(build) }
    const allowed = { allowStale: allow_stale === true, allowUnchecked: allow_unchecked === true }
    const { stored } = yield* scanFiles(lockfiles, origin, call, allowed)
    const viewer = { audience: call.caller.audience, flags: call.flags }
    if (callback_url) yield* sendCallback(orgId, callback_url, project(ScanReply, viewer, stored))
    return stored
  }),
})
