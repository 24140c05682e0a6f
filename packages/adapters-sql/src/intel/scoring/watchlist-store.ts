import {
  compileWatchlist,
  type Watchlist,
  type WatchlistDraft,
  type WatchlistEntry,
  WatchlistStore,
  watchlistSource,
} from "@glacis/domain/intel/scoring/watchlist"
import { Conflict } from "@glacis/domain/kernel/errors"
import { Effect, Layer } from "effect"
import { SqlClient, type SqlError, type Statement } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { Revisions } from "../../database/revisions.ts"
import { firstRow, onlyRow } from "../../database/rows.ts"

export const watchlistStoreLayer = Layer.effect(
  WatchlistStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache, changing } = yield* Revisions
    const rows = (statement: Statement.Statement<WatchlistEntry>) => statement.withoutTransform

    /** Edits queue behind the source's row, so that the check for a duplicate holds until the commit. */
    const editing = <A, E>(write: Effect.Effect<A, E | SqlError.SqlError>) =>
      changing(
        "watchlist",
        Effect.andThen(
          sql`INSERT INTO source (name, generation) VALUES (${watchlistSource}, 1)
              ON CONFLICT (name) DO UPDATE SET generation = source.generation + 1`,
          write,
        ),
      )

    const refuseDuplicate = Effect.fnUntraced(function* ({ vendor, product }: WatchlistDraft, ownId?: string) {
      const [twin] = yield* sql<{ id: string }>`
        SELECT id FROM watchlist_entry WHERE vendor = ${vendor} AND product = ${product}`
      if (twin === undefined || twin.id === ownId?.toLowerCase()) return
      return yield* new Conflict({ detail: `${vendor} ${product} is already on the watchlist` })
    })

    return WatchlistStore.of({
      current: cache<Watchlist>("watchlist", 1).get(
        "all",
        rows(sql`SELECT * FROM watchlist_entry ORDER BY category, vendor, product`).pipe(
          Effect.map(compileWatchlist),
          orUnavailable,
        ),
      ),
      add: (draft) => {
        const insert = rows(sql`INSERT INTO watchlist_entry ${sql.insert(draft)} RETURNING *`)
        return editing(Effect.andThen(refuseDuplicate(draft), onlyRow(insert)))
      },
      replace: (id, draft) => {
        const update = rows(sql`UPDATE watchlist_entry SET ${sql.update(draft)} WHERE id = ${id} RETURNING *`)
        return editing(Effect.andThen(refuseDuplicate(draft, id), firstRow(update)))
      },
      remove: (id) => editing(firstRow(rows(sql`DELETE FROM watchlist_entry WHERE id = ${id} RETURNING *`))),
    })
  }),
)
