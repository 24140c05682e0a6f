import { toInstant } from "@glacis/domain/kernel/text"
import type { Check } from "@glacis/domain/sync/doctor-check"
import { deviceFolders, wholeStampOf } from "@glacis/library/firewall/device/kept-copy"
import { readSettings } from "@glacis/library/settings/settings"
import { Clock, Effect } from "effect"
import { agentKeyAt, type BackendOptions, chosenServer } from "../backend/open-backend.ts"

/** Any verdict from the server renews a copy, so one that is older than this is not being renewed. */
const behindAfterMillis = 3_600_000

const remedy = "Run `glacis system refresh`."

/** What an enrolled device would judge by without its server. Other machines have no such line. */
export const checkCopy = Effect.fnUntraced(function* (options: BackendOptions) {
  const settings = yield* readSettings(process.env, options)
  const url = yield* chosenServer(settings, options)
  const agentKey = url && (yield* agentKeyAt(settings, url))
  if (!agentKey) return []
  const line = (state: Check["state"], detail: string): ReadonlyArray<Check> => [{ check: "copy", state, detail }]
  const stamp = wholeStampOf(deviceFolders(settings.dataDir, agentKey))
  if (stamp === undefined)
    return line("warning", `missing or damaged, so this device has no verdicts without the server. ${remedy}`)
  const held = `has the server's data of ${toInstant(stamp.currentAt)}`
  const age = (yield* Clock.currentTimeMillis) - stamp.currentAt
  return age < behindAfterMillis ? line("ok", held) : line("warning", `${held}, and nothing newer. ${remedy}`)
})
