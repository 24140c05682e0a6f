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

export const companionDocument = (
  { companion }: Neighbours,
  path: string,
  parse: (text: string) => unknown,
  locate: (text: string) => Position,
): CompanionDocument => {
  const text = companion(path)
  const value = text ? Result.getOrUndefined(Result.try(() => parse(text))) : undefined
  return text && Predicate.isObject(value)
    ? { path, value, positions: locate(text) }
    : { path, value: undefined, positions: undefined }
}
