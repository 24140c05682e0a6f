import { Predicate } from "effect"

/** Manifests are written by hand, and their tools pass over a value of the wrong type. */
export const valueAt = (document: unknown, ...keys: ReadonlyArray<string>): unknown =>
  keys.reduce((value, key) => (Predicate.isObject(value) ? value[key] : undefined), document)

export const textAt = (document: unknown, ...keys: ReadonlyArray<string>): string | undefined => {
  const value = valueAt(document, ...keys)
  return Predicate.isString(value) ? value : undefined
}

export const tableAt = (document: unknown, ...keys: ReadonlyArray<string>): ReadonlyArray<[string, unknown]> => {
  const value = valueAt(document, ...keys)
  return Predicate.isObject(value) ? Object.entries(value) : []
}

export const listAt = (document: unknown, ...keys: ReadonlyArray<string>): ReadonlyArray<unknown> => {
  const value = valueAt(document, ...keys)
  return Array.isArray(value) ? value : []
}

export const textsAt = (document: unknown, ...keys: ReadonlyArray<string>): ReadonlyArray<string> =>
  listAt(document, ...keys).filter(Predicate.isString)
