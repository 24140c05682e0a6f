import { join } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import envPaths from "env-paths"

export const configPath = (environment: Environment): string =>
  environment.GLACIS_CONFIG || join(envPaths("glacis", { suffix: "" }).config, "config.json")
