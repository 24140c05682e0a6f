import { join } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import { Effect } from "effect"
import { dataDirOf, privatePackagesOf, registryDeadlineOf, switchSetting, urlSetting } from "./settings.ts"

export const readMavenNetwork = Effect.fnUntraced(function* (
  environment: Environment,
  dataDir = dataDirOf(environment),
) {
  const url = yield* urlSetting(environment, "GLACIS_MAVEN_UPSTREAM")
  return {
    upstream: url === undefined ? undefined : { url, token: environment.GLACIS_MAVEN_UPSTREAM_TOKEN?.trim() },
    offline: (yield* switchSetting(environment, "GLACIS_OFFLINE")) ?? false,
    privatePackages: privatePackagesOf(environment),
    deadlineMillis: yield* registryDeadlineOf(environment),
    cacheFolder: join(dataDir, "maven"),
  }
})
