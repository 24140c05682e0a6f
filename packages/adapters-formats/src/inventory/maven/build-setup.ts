import { posix } from "node:path"
import { decodeText } from "@glacis/domain/kernel/decode-text"
import { Effect, Result } from "effect"
import type { MavenAccess } from "./access.ts"
import { readArguments } from "./arguments.ts"
import { type BuildContext, effectivePoms, noOwnPoms } from "./effective-pom.ts"
import { withProfile } from "./inheritance.ts"
import type { Budget, PastLimit } from "./limits.ts"
import type { PomFiles } from "./own-poms.ts"
import type { Section } from "./pom.ts"
import { activeProfiles } from "./profiles.ts"
import { keyOfRepositories, publishedPoms } from "./published-poms.ts"
import { type Coordinates, type DeclaredRepository, idOf, type Unavailable } from "./repository.ts"
import type { Descriptor } from "./requests.ts"

/** What the POMs under one .mvn folder are built with. */
export interface BuildSetup extends Omit<BuildContext, "own"> {
  readonly describe: (
    coordinates: Coordinates,
    repositories: ReadonlyArray<DeclaredRepository>,
  ) => Effect.Effect<Result.Result<Descriptor, Unavailable>, PastLimit>
}

const maxConfigBytes = 64 * 1024

const setUp = (config: string, folder: string, access: MavenAccess, budget: Budget): BuildSetup => {
  const { userProperties, profiles } = readArguments(`${config}\n${access.arguments}`)
  const { systemProperties, settings } = access
  const invocation = {
    userProperties,
    systemProperties,
    profiles: new Map([...settings.activeProfiles.map((id) => [id, true] as const), ...profiles]),
  }
  // In settings.xml, a profile that is active by default stays so beside others.
  const active: ReadonlyArray<Section> = settings.profiles.flatMap((profile) => activeProfiles([profile], invocation))
  const published = publishedPoms(access.repositoryFor(readArguments(config), folder))
  // A dependency's own properties outrank the command line's, and no profile of it can be asked for.
  const buildPublished = effectivePoms({
    invocation: {
      userProperties: new Map(),
      systemProperties: new Map([...systemProperties, ...userProperties]),
      profiles: new Map(),
    },
    own: noOwnPoms,
    published,
    budget,
  })
  const descriptors = new Map<string, Descriptor>()
  const describe: BuildSetup["describe"] = Effect.fnUntraced(function* (coordinates, repositories) {
    const key = `${idOf(coordinates)} ${keyOfRepositories(repositories)}`
    const pom = yield* published.pom(coordinates, repositories)
    if (Result.isFailure(pom)) return Result.fail(pom.failure)
    const { dependencies, relocation, missing } =
      descriptors.get(key) ?? (yield* buildPublished(pom.success, repositories))
    const descriptor = { dependencies, relocation, missing, file: undefined }
    descriptors.set(key, descriptor)
    return Result.succeed(descriptor)
  })
  return {
    invocation,
    settings: active.length === 0 ? undefined : active.reduce(withProfile),
    published,
    budget,
    describe,
  }
}

/** Gives the setup for a POM's path, by the nearest .mvn/maven.config in or above its folder. */
export const buildSetups = ({ open, base }: PomFiles, access: MavenAccess, budget: Budget) => {
  const byFolder = new Map<string, BuildSetup>()
  const setupIn = Effect.fnUntraced(function* (folder: string): Effect.fn.Return<BuildSetup> {
    const absolute = posix.resolve(base, folder)
    const known = byFolder.get(absolute)
    if (known !== undefined) return known
    const config = yield* Effect.orElseSucceed(open(posix.join(folder, ".mvn/maven.config")), () => undefined)
    const setup =
      config === undefined && posix.dirname(absolute) !== absolute
        ? yield* setupIn(posix.join(folder, ".."))
        : setUp(config ? decodeText(config.subarray(0, maxConfigBytes)) : "", absolute, access, budget)
    byFolder.set(absolute, setup)
    return setup
  })
  return (path: string) => setupIn(posix.dirname(path))
}
