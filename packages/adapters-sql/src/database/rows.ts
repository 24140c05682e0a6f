import type { Unavailable } from "@glacis/domain/kernel/errors"
import { Effect } from "effect"
import type { SqlError } from "effect/sql"
import { orUnavailable } from "./errors.ts"

type Query<Row> = Effect.Effect<ReadonlyArray<Row>, SqlError.SqlError>

export const firstRow = <Row>(query: Query<Row>): Effect.Effect<Row | undefined, Unavailable> =>
  Effect.map(orUnavailable(query), (rows) => rows[0])

/** For statements that always give a row, such as an aggregate or a plain insert. */
export const onlyRow = <Row>(query: Query<Row>): Effect.Effect<Row, Unavailable> =>
  Effect.flatMap(firstRow(query), (row) =>
    row === undefined ? Effect.die("The statement gave no row") : Effect.succeed(row),
  )

export const countOf = (query: Query<{ readonly count: bigint }>): Effect.Effect<number, Unavailable> =>
  Effect.map(onlyRow(query), ({ count }) => Number(count))
