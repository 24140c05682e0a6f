import type { Effect, Result } from "effect"

export interface Artifact {
  readonly group: string
  readonly artifact: string
}

export interface Coordinates extends Artifact {
  readonly version: string
}

/** The name that advisories use. */
/** A part that a POM leaves out is named, or a report would show a bare `::`. */
export const nameOf = ({ group, artifact }: Artifact): string =>
  `${group || "(no groupId)"}:${artifact || "(no artifactId)"}`

export const idOf = (coordinates: Coordinates): string =>
  `${nameOf(coordinates)}:${coordinates.version || "(no version)"}`

/** A repository as a POM or settings.xml declares it. */
export interface DeclaredRepository {
  readonly id: string
  readonly url: string
  readonly hasReleases: boolean
  readonly hasSnapshots: boolean
}

/** Why a repository gave no answer. `cause` goes on from a subject, as in "is not in the local repository". */
export interface Unavailable {
  readonly cause: string
  readonly remedy: string
}

/** Where published POMs come from. `declared` are the repositories that the project's own POMs name. */
export interface MavenRepository {
  readonly pom: (
    coordinates: Coordinates,
    declared: ReadonlyArray<DeclaredRepository>,
  ) => Effect.Effect<Result.Result<Uint8Array, Unavailable>>
  /** In no order. */
  readonly versions: (
    artifact: Artifact,
    declared: ReadonlyArray<DeclaredRepository>,
  ) => Effect.Effect<Result.Result<ReadonlyArray<string>, Unavailable>>
}
