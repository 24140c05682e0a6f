import { Predicate, Result } from "effect"
import type { Position } from "./positions/position.ts"
import type { Neighbours } from "./reader.ts"

/** A manifest beside a lockfile. */
export interface CompanionDocument {
  /** From the lockfile's folder. */
  readonly path: string
  /** Undefined if the file is missing or broken. */
  readonly value: unknown
  readonly positions: Position | undefined
}

/** Many entries may name one manifest, and `companions` and `read` both look into it. */
const parsed = new WeakMap<Neighbours, Map<string, CompanionDocument>>()

export const companionDocument = (
  neighbours: Neighbours,
  path: string,
  parse: (text: string) => unknown,
  locate: (text: string) => Position,
): CompanionDocument => {
  const text = neighbours.companion(path)
  if (!text) return { path, value: undefined, positions: undefined }
  const documents = parsed.get(neighbours) ?? new Map<string, CompanionDocument>()
  const read = (): CompanionDocument => {
    const value = Result.getOrUndefined(Result.try(() => parse(text)))
    return Predicate.isObject(value)
      ? { path, value, positions: locate(text) }
      : { path, value: undefined, positions: undefined }
  }
  const document = documents.get(path) ?? read()
  parsed.set(neighbours, documents.set(path, document))
  return document
}
