import type { Environment } from "@glacis/domain/kernel/environment"
import { parseTarget } from "@glacis/domain/notifications/target"
import { CommandFailed } from "@glacis/library/command-failed"
import { setting } from "@glacis/library/settings/settings"
import { Effect } from "effect"

const targetsSetting = setting("a list of URLs, slack:#channel or mailto:address", (text) => {
  const targets = text.split(/\s*[\s,;]\s*(?<!:\s*)/).filter(Boolean)
  return targets.every((target) => parseTarget(target) !== undefined) ? targets : undefined
})

const neededSettings = { email: "GLACIS_SMTP_URL", slack: "GLACIS_SLACK_BOT_TOKEN", webhook: undefined }

/** A target that cannot be sent to stops the start, or the fault would show only when an alert is needed. */
export const readAlertTargets = Effect.fnUntraced(function* (environment: Environment) {
  const targets = (yield* targetsSetting(environment, "GLACIS_FEED_ALERTS")) ?? []
  for (const target of targets) {
    const needed = neededSettings[parseTarget(target)?.kind ?? "webhook"]
    if (needed !== undefined && !environment[needed]?.trim()) {
      return yield* new CommandFailed({ detail: `GLACIS_FEED_ALERTS names ${target}, which needs ${needed}` })
    }
  }
  return targets
})
