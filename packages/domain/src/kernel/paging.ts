import { Effect, Schema } from "effect"
import { OpenStruct } from "./shaping/visibility.ts"

export const intBetween = (minimum: number, maximum: number): Schema.Int =>
  Schema.Int.check(Schema.isBetween({ minimum, maximum }))

export const pageFields = (defaultLimit = 50, maxLimit = 200) => ({
  limit: intBetween(1, maxLimit).pipe(Schema.withDecodingDefaultKey(Effect.succeed(defaultLimit))),
  offset: intBetween(0, 10_000_000).pipe(Schema.withDecodingDefaultKey(Effect.succeed(0))),
})

export interface PageRequest {
  readonly limit: number
  readonly offset: number
}

export interface Page<Item> {
  readonly items: ReadonlyArray<Item>
  readonly total: number
}

export const PageOf = <Item extends Schema.Top>(item: Item) =>
  OpenStruct({ items: Schema.Array(item), total: Schema.Int })

export const pageOf = <Item>(all: ReadonlyArray<Item>, { limit, offset }: PageRequest): Page<Item> => ({
  items: all.slice(offset, offset + limit),
  total: all.length,
})
