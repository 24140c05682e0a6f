import { Effect, Result } from "effect"
import type { MavenArguments } from "./arguments.ts"
import type { Invocation } from "./profiles.ts"
import type { MavenRepository, Unavailable } from "./repository.ts"
import type { MavenSettings } from "./settings.ts"

/** What resolving needs of the machine that it runs on. */
export interface MavenAccess {
  /** The arguments are those of the project's .mvn/maven.config, and `folder` holds that. */
  readonly repositoryFor: (config: MavenArguments, folder: string) => MavenRepository
  readonly settings: Pick<MavenSettings, "profiles" | "activeProfiles">
  readonly systemProperties: Invocation["systemProperties"]
  /** As MAVEN_ARGS holds them. */
  readonly arguments: string
  readonly exists: (path: string) => boolean
}

export const withoutRepository = (why: Unavailable): MavenRepository => ({
  pom: () => Effect.succeed(Result.fail(why)),
  versions: () => Effect.succeed(Result.fail(why)),
})

/** What profiles are activated by where no JDK tells. */
export const usualSystem: Invocation["systemProperties"] = new Map([
  ["java.version", "21"],
  ["os.name", "linux"],
  ["os.arch", "amd64"],
])

/** For files that come without their machine, as an upload does. */
export const accessThrough = (repository: MavenRepository): MavenAccess => ({
  repositoryFor: () => repository,
  settings: { profiles: [], activeProfiles: [] },
  systemProperties: usualSystem,
  arguments: "",
  exists: () => false,
})
