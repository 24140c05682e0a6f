import { cacheObstacles, withoutCachePreference } from "@glacis/adapters-installers/caches/offline-modes"
import { flagSource, withAddresses } from "@glacis/adapters-installers/command-lines/source-flags"
import { defaultVariables, type Launch, type Pointing } from "@glacis/adapters-installers/launch/redirect"
import { npmObstacles, redirectNpm } from "@glacis/adapters-installers/npm/redirect-npm"
import type { Project } from "@glacis/adapters-installers/project/project"
import { pipSource } from "@glacis/adapters-installers/python/pip-source"
import { poetryVariables } from "@glacis/adapters-installers/python/redirect-poetry"
import { redirectUv, uvObstacles } from "@glacis/adapters-installers/python/redirect-uv"
import { listSource, withListCopies } from "@glacis/adapters-installers/python/requirement-lists"
import { isRemote } from "@glacis/adapters-installers/settings/sources"
import type { Tool } from "@glacis/adapters-installers/tools"
import { mayDownload } from "@glacis/domain/firewall/installs/guard"
import { Effect } from "effect"
import { readBytes } from "../../inventory/read-files.ts"
import type { Settings } from "../../settings/settings.ts"
import { localProxy } from "../local-proxy.ts"

/** Every registry that a command would ask, with a proxy before each, and what none can stand before. */
export const planLaunch = Effect.fnUntraced(function* (
  settings: Settings,
  tool: Tool,
  project: Project,
  given: ReadonlyArray<string>,
) {
  const { surroundings } = project
  const command = withoutCachePreference(surroundings, given)
  const flags = flagSource(surroundings, command)
  const lists = yield* listSource(surroundings.environment, project.lists, readBytes)
  const proxy = yield* localProxy(settings, surroundings, tool.ecosystems, [...flags.further, ...lists.further])
  const fetching = [
    ...[proxy, flags, lists].flatMap(({ unguardable }) => unguardable),
    ...cacheObstacles(surroundings, command),
    ...npmObstacles(surroundings, project.flags),
    ...(tool.name === "uv" ? uvObstacles(project, command) : []),
  ]

  const redirected = (pointing: Pointing): Launch => {
    const { addressOf, scratch } = pointing
    const named = withListCopies(withAddresses(command, flags, addressOf), lists, addressOf, scratch)
    const indexes = proxy.sources.PyPI.further
    if (tool.name === "uv") return redirectUv(pointing, project, named, flags)
    if (tool.name === "poetry") return { command: named, variables: poetryVariables(pointing, indexes) }
    const launch = redirectNpm(pointing, named, [...proxy.scopes.keys()])
    // A script may start pip as `python -m pip`, which no shim catches.
    const extras = pipSource(surroundings).further.map((index) =>
      isRemote(index.url) ? addressOf(index) : index.written,
    )
    const forPip = tool.ecosystems.includes("PyPI") && { PIP_EXTRA_INDEX_URL: extras.join(" ") || undefined }
    return { ...launch, variables: { ...launch.variables, ...forPip } }
  }
  const ownDefault = flags.further.findLast(({ ecosystem, scope }) => ecosystem === "npm" && scope === undefined)
  const defaultMount = ownDefault ? proxy.mountOf(ownDefault) : proxy.main
  return {
    tool,
    project,
    proxy,
    flags,
    defaultMount,
    indexesFor: proxy.indexesBefore(defaultMount),
    /** The registry of the command's own `--registry`. */
    ownDefault,
    unguardable: [...project.unguardable, ...(mayDownload(project.intent) ? fetching : [])],
    launch: (pointing: Pointing): Launch => {
      const launch = redirected(pointing)
      return { ...launch, variables: { ...defaultVariables(pointing), ...launch.variables } }
    },
  }
})

export type Plan = Effect.Success<ReturnType<typeof planLaunch>>
