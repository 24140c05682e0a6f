import { join } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import { Effect } from "effect"
import envPaths from "env-paths"
import { numberSetting, switchSetting, urlSetting } from "./settings.ts"

export const readMavenNetwork = Effect.fnUntraced(function* (environment: Environment) {
  const url = yield* urlSetting(environment, "GLACIS_MAVEN_UPSTREAM")
  return {
    upstream: url === undefined ? undefined : { url, token: environment.GLACIS_MAVEN_UPSTREAM_TOKEN?.trim() },
    offline: (yield* switchSetting(environment, "GLACIS_OFFLINE")) ?? false,
    privatePackages: environment.GLACIS_PRIVATE_PACKAGES?.split(/[\s,;]+/).filter(Boolean) ?? [],
    deadlineMillis: (yield* numberSetting(environment, "GLACIS_REGISTRY_DEADLINE_MS")) ?? 20_000,
    cacheFolder: join(environment.GLACIS_DATA_DIR || envPaths("glacis", { suffix: "" }).data, "maven"),
  }
})
