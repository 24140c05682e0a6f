import { join } from "node:path"
import type { Environment } from "./environment.ts"

export const configPath = (environment: Environment): string =>
  environment.GLACIS_CONFIG || join(envPaths("glacis", { suffix: "" }).config, "config.json")
