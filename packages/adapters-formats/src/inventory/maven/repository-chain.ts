import { decodeText } from "@glacis/domain/kernel/decode-text"
import { distinct } from "@glacis/domain/kernel/lenient"
import { Effect, Result } from "effect"
import type { Remote } from "./remotes.ts"
import {
  type Artifact,
  type Coordinates,
  type DeclaredRepository,
  type MavenRepository,
  nameOf,
  type Unavailable,
} from "./repository.ts"
import { isSnapshot } from "./version-range.ts"
import { elementsAt, readXmlTree, textOf, type XmlNode } from "./xml-tree.ts"

/** The file, undefined if the repository has none, or why it gave no answer. */
export type Fetched = Result.Result<Uint8Array | undefined, Unavailable>

/** Paths start at a repository's root. */
export interface RepositoryFiles {
  /** The files of a folder of the local repository whose names pass the test. */
  readonly local: (folder: string, wanted: (name: string) => boolean) => ReadonlyArray<Uint8Array>
  /** `mayChange`: a copy of the file goes out of date. */
  readonly fetch: (remote: Remote, path: string, mayChange: boolean) => Effect.Effect<Fetched>
  readonly remotesFor: (declared: ReadonlyArray<DeclaredRepository>) => ReadonlyArray<Remote>
  readonly isPrivate: (name: string) => boolean
}

export const fillLocalRepository =
  "Run `mvn package -DskipTests` in the project's top folder, which fills the local repository"

const maxRemotes = 20

/** A coordinate becomes part of a path and of an address, which it must not lead out of. */
const isSegment = (text: string): boolean => /^[\w+~-][\w.+~-]{0,199}$/.test(text)

const folderOf = ({ group, artifact }: Artifact, ...more: ReadonlyArray<string>): string | undefined => {
  const segments = [...group.split("."), artifact, ...more]
  return segments.length < 32 && segments.every(isSegment) ? segments.join("/") : undefined
}

const invalid: Unavailable = {
  cause: "has coordinates that no repository can hold",
  remedy: "Mend the dependency's groupId, artifactId and version.",
}

const versioningIn = (metadata: Uint8Array): XmlNode | undefined =>
  elementsAt(Result.getOrUndefined(Result.try(() => readXmlTree(decodeText(metadata), "metadata"))), "versioning")[0]

/** The local repository first, and then the remote ones in turn. */
export const repositoryChain = ({ local, fetch, remotesFor, isPrivate }: RepositoryFiles): MavenRepository => {
  /** Gives the answers, up to the first if `needsAll` is false, and the first reason for lacking one. */
  const ask = Effect.fnUntraced(function* (
    artifact: Artifact,
    remotes: ReadonlyArray<Remote>,
    needsAll: boolean,
    askOne: (remote: Remote) => Effect.Effect<Fetched>,
  ) {
    const files: Array<Uint8Array> = []
    let failure: Unavailable | undefined
    for (const remote of remotes.slice(0, maxRemotes)) {
      // A repository that gave no answer may be the name's own, and the public one may hold a namesake.
      if (remote.isPublic && failure !== undefined) continue
      const refusal =
        remote.isPublic && isPrivate(nameOf(artifact))
          ? "GLACIS_PRIVATE_PACKAGES keeps it from Maven Central"
          : remote.refusal
      const fetched: Fetched = refusal
        ? Result.fail({ cause: `is not in the local repository, and ${refusal}`, remedy: `${fillLocalRepository}.` })
        : yield* askOne(remote)
      if (Result.isFailure(fetched)) failure ??= fetched.failure
      else if (fetched.success !== undefined) files.push(fetched.success)
      if (files.length > 0 && !needsAll) break
    }
    const nowhere = {
      cause: "is in no repository that Glacis may ask",
      remedy: `${fillLocalRepository}. If you build it yourself, run \`mvn install\` in its project.`,
    }
    return { files, why: failure ?? nowhere }
  })

  /** A remote repository keeps each build of a snapshot under its time, which its metadata tells. */
  const fetchPom = Effect.fnUntraced(function* (remote: Remote, folder: string, { artifact, version }: Coordinates) {
    const metadata = version.endsWith("SNAPSHOT")
      ? yield* fetch(remote, `${folder}/maven-metadata.xml`, true)
      : Result.succeed(undefined)
    if (Result.isFailure(metadata)) return metadata
    const [snapshot] = elementsAt(metadata.success && versioningIn(metadata.success), "snapshot")
    const build = `${textOf(snapshot, "timestamp")}-${textOf(snapshot, "buildNumber")}`
    const exact = /^\d{8}\.\d{6}-\d+$/.test(build) ? version.replace(/SNAPSHOT$/, build) : version
    return yield* fetch(remote, `${folder}/${artifact}-${exact}.pom`, exact.endsWith("SNAPSHOT"))
  })

  return {
    pom: Effect.fnUntraced(function* (coordinates: Coordinates, declared: ReadonlyArray<DeclaredRepository>) {
      const { artifact, version } = coordinates
      const folder = folderOf(coordinates, version.replace(/\d{8}\.\d{6}-\d+$/, "SNAPSHOT"))
      if (folder === undefined) return Result.fail(invalid)
      const [installed] = local(folder, (name) => name === `${artifact}-${version}.pom`)
      if (installed !== undefined) return Result.succeed(installed)
      const remotes = remotesFor(declared).filter((each) =>
        isSnapshot(version) ? each.hasSnapshots : each.hasReleases,
      )
      const { files, why } = yield* ask(coordinates, remotes, false, (remote) => fetchPom(remote, folder, coordinates))
      return Result.fromNullishOr(files[0], () => why)
    }),

    versions: Effect.fnUntraced(function* (artifact: Artifact, declared: ReadonlyArray<DeclaredRepository>) {
      const folder = folderOf(artifact)
      if (folder === undefined) return Result.fail(invalid)
      const remotes = remotesFor(declared)
      const { files, why } = yield* ask(artifact, remotes, true, (remote) =>
        fetch(remote, `${folder}/maven-metadata.xml`, true),
      )
      // Maven keeps each repository's last answer, which is what an offline build goes by.
      const kept = local(folder, (name) => /^maven-metadata-.*\.xml$/.test(name))
      const versions = [...kept, ...files]
        .flatMap((metadata) => elementsAt(versioningIn(metadata), "versions", "version"))
        .map(({ text }) => text)
        .filter(isSegment)
      return versions.length > 0 ? Result.succeed(distinct(versions)) : Result.fail(why)
    }),
  }
}
