import { existsSync, readdirSync, readFileSync, statSync } from "node:fs"
import { join, resolve } from "node:path"
import type { MavenAccess } from "@glacis/adapters-formats/inventory/maven/access"
import { maxPomBytes } from "@glacis/adapters-formats/inventory/maven/pom"
import { type Remote, remotesFor } from "@glacis/adapters-formats/inventory/maven/remotes"
import {
  fillLocalRepository,
  type RepositoryFiles,
  repositoryChain,
} from "@glacis/adapters-formats/inventory/maven/repository-chain"
import { UnreadableFile } from "@glacis/adapters-formats/inventory/read-lockfile"
import { messageOf } from "@glacis/adapters-formats/inventory/syntax-errors"
import type { MavenServerFailed } from "@glacis/adapters-upstream/packages/maven-files"
import type { Environment } from "@glacis/domain/kernel/environment"
import { Effect, Result } from "effect"
import { readMavenNetwork } from "../../settings/maven-network.ts"
import { installationOf } from "./installation.ts"
import { remoteFiles } from "./remote-files.ts"

const otherRemedies: Readonly<Record<MavenServerFailed["kind"], string>> = {
  offline: "name a mirror in GLACIS_MAVEN_UPSTREAM",
  denied: "give settings.xml a mirror or a profile's repository with that address, and a server with its id",
  away: "scan again once the repository answers",
  faulty: "scan again once the repository answers",
}

const explain = ({ kind, detail }: MavenServerFailed) => ({
  cause: `is not in the local repository, and ${detail}`,
  remedy: `${fillLocalRepository}, or ${otherRemedies[kind]}.`,
})

/** What cannot be read counts as absent, and then is a gap. */
const filesIn =
  (root: string): RepositoryFiles["local"] =>
  (folder, wanted) =>
    Result.getOrElse(
      Result.try(() =>
        readdirSync(join(root, folder))
          .filter(wanted)
          .map((name) => join(root, folder, name))
          .filter((path) => statSync(path).isFile() && statSync(path).size <= maxPomBytes)
          .map((path) => readFileSync(path)),
      ),
      () => [],
    )

/** The repositories of the user who runs the command, as their own Maven would ask them. */
export const usersMaven = Effect.fnUntraced(function* (
  environment: Environment,
): Effect.fn.Return<MavenAccess, UnreadableFile> {
  const network = yield* Effect.mapError(readMavenNetwork(environment), ({ detail }) => new UnreadableFile({ detail }))
  const { settings, hasNamedSettings, localRepository, systemProperties } = yield* Effect.try({
    try: () => installationOf(environment),
    catch: (error) => new UnreadableFile({ detail: messageOf(error) }),
  })
  const remote = yield* remoteFiles({ ...network, offline: network.offline || settings.isOffline }, explain)
  return {
    settings,
    systemProperties,
    arguments: environment.MAVEN_ARGS ?? "",
    exists: existsSync,
    repositoryFor: ({ userProperties, settingsFile }, folder) => {
      // A project's own settings could send any variable to any address, so they are read only if the user names them.
      // They may name a mirror, though, in which case Maven Central is not meant to hear the project's names.
      const refusal = "the project has its own settings, which Glacis reads only if MAVEN_ARGS names them with -s"
      const guarded = (each: Remote): Remote =>
        each.isPublic && settingsFile !== undefined && !hasNamedSettings ? { ...each, refusal } : each
      const own = userProperties.get("maven.repo.local")
      return repositoryChain({
        ...remote,
        local: filesIn(own === undefined ? localRepository : resolve(folder, own)),
        remotesFor: (declared) => remotesFor(declared, { settings, upstream: network.upstream }).map(guarded),
      })
    },
  }
})
