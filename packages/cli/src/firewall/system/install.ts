import { applySettings, restoreSettings } from "@glacis/adapters-installers/system/apply-settings"
import { planSettings } from "@glacis/adapters-installers/system/plan-settings"
import { serviceSteps, type UnitKind, unitFor } from "@glacis/adapters-installers/system/service-unit"
import { refusesBypasses } from "@glacis/domain/firewall/installs/guard"
import { CommandFailed } from "@glacis/library/command-failed"
import { proxyForAnyTool } from "@glacis/library/firewall/local-proxy"
import type { Settings } from "@glacis/library/settings/settings"
import { Effect } from "effect"
import { notify, print } from "../../terminal/output.ts"

export interface InstallOptions {
  readonly port: number
  readonly unit: UnitKind
  readonly failOpen: boolean
}

export const install = Effect.fnUntraced(function* (
  settings: Settings,
  { port, unit: kind, failOpen }: InstallOptions,
) {
  const { environment } = settings
  const plan = planSettings(environment, `http://127.0.0.1:${port}`, yield* proxyForAnyTool(settings, []))
  const { unguardable } = plan
  if (refusesBypasses(unguardable, failOpen)) {
    const causes = unguardable.join("; ")
    return yield* new CommandFailed({
      detail: `Some downloads would bypass Glacis: ${causes}. Nothing was changed. To install all the same, add --fail-open.`,
    })
  }
  yield* applySettings(environment, port, plan)
  for (const { path } of plan.files) yield* notify(`Changed ${path}`)
  for (const cause of unguardable) yield* notify(`warning: failing open, so some downloads bypass Glacis: ${cause}`)
  yield* notify(`Installs now fail unless \`glacis system\` runs. ${serviceSteps[kind].start}`)
  yield* print(unitFor(kind, [process.execPath, process.argv[1] ?? "glacis", "system"], environment))
}, Effect.scoped)

export const uninstall = Effect.fnUntraced(function* ({ environment }: Settings, kind: UnitKind) {
  const files = yield* restoreSettings(environment)
  for (const { path } of files) yield* notify(`Restored ${path}`)
  yield* notify(files.length === 0 ? "Nothing was installed." : `To stop the service: ${serviceSteps[kind].stop}`)
})
