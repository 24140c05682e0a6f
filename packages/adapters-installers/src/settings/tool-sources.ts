import type { ProxiedEcosystem } from "@glacis/domain/firewall/proxy/ecosystems"
import { npmSource } from "../npm/npm-source.ts"
import { pythonSource } from "../python/python-source.ts"
import type { Source, Surroundings } from "./sources.ts"

export type ToolSources = Readonly<Record<ProxiedEcosystem, Source>>

export const toolSources = (surroundings: Surroundings): ToolSources => ({
  npm: npmSource(surroundings),
  PyPI: pythonSource(surroundings),
})
