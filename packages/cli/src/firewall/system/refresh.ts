import { describeRenewal } from "@glacis/domain/firewall/endpoint/upkeep"
import { plural } from "@glacis/domain/kernel/text"
import { CommandFailed } from "@glacis/library/command-failed"
import { catchUp } from "@glacis/library/firewall/device/catch-up"
import { deviceFolders } from "@glacis/library/firewall/device/kept-copy"
import type { Settings } from "@glacis/library/settings/settings"
import { Effect } from "effect"
import { remoteBackend } from "../../backend/remote-backend.ts"
import { notify } from "../../terminal/output.ts"
import { clearProgress, progressOf } from "../../terminal/progress.ts"

/** Downloads or renews the copy that a device judges by while its server is out of reach. */
export const refreshCopy = Effect.fnUntraced(function* (settings: Settings, url: string, secret: string) {
  const show = progressOf("Downloading the advisories")
  const renewed = yield* catchUp(
    remoteBackend(url, [{ kind: "agent", secret }]),
    deviceFolders(settings.dataDir, secret),
    {
      mayDownload: true,
      onDownloaded: (packages) => show(plural(packages, "package"), null),
    },
  ).pipe(Effect.ensuring(Effect.sync(clearProgress)))
  for (const line of describeRenewal(renewed)) yield* notify(line)
  if (!renewed.isCurrent)
    return yield* new CommandFailed({ detail: "The server is reloading its data. Try again later." })
})
