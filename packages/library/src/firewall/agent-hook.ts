import { resolve } from "node:path"
import { requirements } from "@glacis/adapters-formats/inventory/python/requirements.reader"
import type { readInstalls } from "@glacis/adapters-installers/command-lines/read-installs"
import { expandInstalls, type ProjectReader } from "@glacis/adapters-installers/project/expand-installs"
import { projectFoldersOf } from "@glacis/adapters-installers/project/project-folders"
import { downloadVerifier } from "@glacis/adapters-upstream/firewall/installs/download-verifier"
import { resolver } from "@glacis/adapters-upstream/firewall/installs/resolver"
import { forecastInstalls, joinForecasts } from "@glacis/domain/firewall/installs/forecast"
import type { Install } from "@glacis/domain/firewall/installs/install"
import { DownloadVerifier } from "@glacis/domain/firewall/installs/locked-downloads"
import { Resolver } from "@glacis/domain/firewall/installs/resolver"
import { Array as Arrays, Effect } from "effect"
import { declaredIn, inventoryOf, readBytes } from "../inventory/read-files.ts"
import type { Settings } from "../settings/settings.ts"
import { indexesOf, proxyForAnyTool } from "./local-proxy.ts"

const projectReader: ProjectReader = {
  bytes: readBytes,
  lockfile: (path) => inventoryOf([path]),
  requirements: (path) => inventoryOf([path], requirements),
  declared: declaredIn,
}

const forecastIn = Effect.fnUntraced(function* (settings: Settings, folder: string, installs: ReadonlyArray<Install>) {
  const expansion = yield* expandInstalls(installs, folder, projectReader)
  const proxy = yield* proxyForAnyTool(settings, projectFoldersOf(folder))
  return yield* forecastInstalls(expansion, {
    main: indexesOf(proxy.main),
    indexesFor: proxy.indexesBefore(proxy.main),
    hasSeveral: (ecosystem) =>
      proxy.further.some((each) => each.ecosystem === ecosystem && each.scope === undefined && !proxy.isDefault(each)),
  })
}, Effect.scoped)

/** What a shell command that is started in `cwd` would install, in each folder that it visits. */
export const forecastCommand = (
  settings: Settings,
  { installs, doesMore }: ReturnType<typeof readInstalls>,
  cwd: string,
) => {
  const byFolder = Object.entries(Arrays.groupBy(installs, ({ folder }) => resolve(cwd, folder)))
  return Effect.forEach(byFolder, ([folder, own]) => forecastIn(settings, folder, own)).pipe(
    Effect.map((parts) => joinForecasts(parts, doesMore)),
    Effect.provideService(Resolver, resolver),
    Effect.provideService(DownloadVerifier, downloadVerifier),
  )
}
