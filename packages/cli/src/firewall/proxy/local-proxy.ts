import type { Upstreams } from "@glacis/adapters-upstream/firewall/proxy/package-indexes"
import { webLayer } from "@glacis/adapters-upstream/web/web"
import type { ProxiedEcosystem } from "@glacis/domain/firewall/proxy/screening"
import { Effect, Layer } from "effect"
import { registriesOf, toUpstream, upstreamsOf } from "../../wiring/registries.ts"
import { type Settings, urlSetting } from "../../wiring/settings.ts"
import { version } from "../../wiring/version.ts"
import { npmSource } from "./npm-source.ts"
import { pythonSource } from "./python-source.ts"
import type { Source } from "./sources.ts"
import type { Tool } from "./tools.ts"

/**
 * A proxy on the user's machine stands in front of the registry that their tool would have used, with its credentials,
 * unless a variable names another. Any other choice could hand a private name to whoever registered it in public.
 */
export const localProxy = Effect.fnUntraced(function* (
  settings: Settings,
  tool: Pick<Tool, "name" | "ecosystems">,
  projectFolders: ReadonlyArray<string>,
) {
  const { environment, offline, registries } = settings
  const surroundings = { environment, tool: tool.name, projectFolders }
  const sources = { npm: npmSource(surroundings), PyPI: pythonSource(surroundings) }
  const choose = Effect.fnUntraced(function* (ecosystem: ProxiedEcosystem, { url, token }: Source) {
    const isNamed = environment[`GLACIS_${ecosystem.toUpperCase()}_UPSTREAM`]?.trim()
    const label = `The ${ecosystem} registry in your configuration`
    const own = isNamed || !tool.ecosystems.includes(ecosystem) ? undefined : yield* urlSetting({ [label]: url }, label)
    return own === undefined ? upstreamsOf(settings)[ecosystem] : toUpstream(own.replace(/\/+$/, ""), token)
  })
  const upstreams: Upstreams = { npm: yield* choose("npm", sources.npm), PyPI: yield* choose("PyPI", sources.PyPI) }
  const layer = registriesOf(settings, { upstreams }).pipe(
    Layer.provide(webLayer({ offline, namedUrls: registries.named, userAgent: `glacis/${version}` })),
  )
  return { upstreams, layer, bypasses: tool.ecosystems.flatMap((ecosystem) => sources[ecosystem].bypasses) }
})
