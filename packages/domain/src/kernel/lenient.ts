import { Schema } from "effect"

/** Feeds and lockfiles leave a field out or set it to null, and mean the same. */
export const maybe = <S extends Schema.Top>(schema: S) => Schema.optional(Schema.NullOr(schema))

export const maybeList = <S extends Schema.Top>(item: S) => maybe(Schema.Array(item))

export const maybeMap = <S extends Schema.Top>(value: S) => maybe(Schema.Record(Schema.String, value))

export const entriesOf = <Value>(map: Readonly<Record<string, Value>> | null | undefined): Array<[string, Value]> =>
  Object.entries(map ?? {})

export const distinct = <T>(items: Iterable<T>): ReadonlyArray<T> => [...new Set(items)]
