import { Predicate } from "effect"

/** Manifests are written by hand, and their tools pass over a value of the wrong type. */
const member = (value: unknown, key: string): unknown => (Predicate.isObject(value) ? value[key] : undefined)

export const valueAt = (document: unknown, ...keys: ReadonlyArray<string>): unknown => keys.reduce(member, document)

export const textAt = (document: unknown, ...keys: ReadonlyArray<string>): string | undefined => {
  const value = keys.reduce(member, document)
  return Predicate.isString(value) ? value : undefined
}

export const tableAt = (document: unknown, ...keys: ReadonlyArray<string>): ReadonlyArray<[string, unknown]> => {
  const value = keys.reduce(member, document)
  return Predicate.isObject(value) ? Object.entries(value) : []
}

export const listAt = (document: unknown, ...keys: ReadonlyArray<string>): ReadonlyArray<unknown> => {
  const value = keys.reduce(member, document)
  return Array.isArray(value) ? value : []
}

export const textsAt = (document: unknown, ...keys: ReadonlyArray<string>): ReadonlyArray<string> =>
  listAt(document, ...keys).filter(Predicate.isString)
