import { Effect, Result } from "effect"
import { messageOf } from "../syntax-errors.ts"
import { maxPublishedPoms, type PastLimit, pastLimit } from "./limits.ts"
import { type Pom, readPom } from "./pom.ts"
import {
  type Artifact,
  type Coordinates,
  type DeclaredRepository,
  idOf,
  type MavenRepository,
  nameOf,
  type Unavailable,
} from "./repository.ts"

type Answer<Value> = Effect.Effect<Result.Result<Value, Unavailable>, PastLimit>

export interface PublishedPoms {
  readonly pom: (coordinates: Coordinates, declared: ReadonlyArray<DeclaredRepository>) => Answer<Pom>
  readonly versions: (artifact: Artifact, declared: ReadonlyArray<DeclaredRepository>) => Answer<ReadonlyArray<string>>
}

export const keyOfRepositories = (declared: ReadonlyArray<DeclaredRepository>): string =>
  declared.map(({ url }) => url).join(" ")

const parse = (bytes: Uint8Array): Result.Result<Pom, Unavailable> =>
  Result.try({
    try: () => readPom(bytes),
    catch: (error) => ({
      cause: `cannot be parsed (${messageOf(error)})`,
      remedy: "Delete it from the local repository, and build the project to fetch it again.",
    }),
  })

/** Asks once for each key, also when several ask at the same time. */
const once = <Value>() => {
  const answers = new Map<string, Answer<Value>>()
  return Effect.fnUntraced(function* (key: string, ask: () => Answer<Value>) {
    if (!answers.has(key) && answers.size >= maxPublishedPoms) return yield* pastLimit(maxPublishedPoms, "POM")
    const answer = answers.get(key) ?? (yield* Effect.cached(Effect.suspend(ask)))
    answers.set(key, answer)
    return yield* answer
  })
}

/** A repository's answers, parsed and kept for the length of a scan. */
export const publishedPoms = (repository: MavenRepository): PublishedPoms => {
  const [poms, listings] = [once<Pom>(), once<ReadonlyArray<string>>()]
  return {
    pom: (coordinates, declared) =>
      poms(`${idOf(coordinates)} ${keyOfRepositories(declared)}`, () =>
        Effect.map(repository.pom(coordinates, declared), Result.flatMap(parse)),
      ),
    versions: (artifact, declared) =>
      listings(`${nameOf(artifact)} ${keyOfRepositories(declared)}`, () => repository.versions(artifact, declared)),
  }
}
