import { plainAddress, type Source, type Surroundings } from "../settings/sources.ts"
import { pipSource } from "./pip-source.ts"
import { poetrySource } from "./poetry-source.ts"
import { uvSource } from "./uv-source.ts"

export const pythonSource = (surroundings: Surroundings): Source => {
  if (surroundings.tool === "uv") return uvSource(surroundings)
  if (surroundings.tool === "pip") return pipSource(surroundings)
  if (surroundings.tool === "poetry") return poetrySource(surroundings)
  const [pip, uv] = [pipSource(surroundings), uvSource(surroundings)]
  const isApart = pip.main && uv.main && plainAddress(pip.main.url) !== plainAddress(uv.main.url)
  return {
    main: pip.main ?? uv.main,
    further: [...pip.further, ...uv.further, ...(uv.main && isApart ? [uv.main] : [])],
    unguardable: [...pip.unguardable, ...uv.unguardable],
  }
}
