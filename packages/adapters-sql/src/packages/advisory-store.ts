import { AdvisoryLookup } from "@glacis/domain/packages/advisories/advisory-lookup"
import { AdvisoryStore, type OwnRecord } from "@glacis/domain/packages/advisories/advisory-store"
import type { Ecosystem } from "@glacis/domain/packages/ecosystem"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { Revisions } from "../database/revisions.ts"
import { countOf } from "../database/rows.ts"
import { advisorySaver } from "./save-advisories.ts"

const stampsPerPage = 10_000

export const advisoryStoreLayer = Layer.effect(
  AdvisoryStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { changing } = yield* Revisions
    const lookup = yield* AdvisoryLookup

    return AdvisoryStore.of({
      ...lookup,

      documents: (ids) =>
        sql<{ document: unknown }>`
          SELECT document FROM advisory_document WHERE id = ANY(${ids}) ORDER BY id`.withoutTransform.pipe(
          Effect.map((rows) => rows.map(({ document }) => document)),
          orUnavailable,
        ),

      save: yield* advisorySaver,

      modifiedTimes: Effect.fnUntraced(function* (ecosystem) {
        const times = new Map<string, number>()
        for (let after: string | undefined = ""; after !== undefined; ) {
          const page: ReadonlyArray<{ id: string; modified: Date }> = yield* sql<{ id: string; modified: Date }>`
            SELECT id, modified FROM advisory WHERE id > ${after} AND ${ecosystem} = ANY(ecosystems) AND NOT own
            ORDER BY id LIMIT ${stampsPerPage}`
          for (const { id, modified } of page) times.set(id, modified.getTime())
          after = page[stampsPerPage - 1]?.id
        }
        return times
      }, orUnavailable),

      remove: (ecosystem, ids) =>
        changing(
          "data",
          Effect.asVoid(
            sql.batch([
              sql`UPDATE advisory SET ecosystems = array_remove(ecosystems, ${ecosystem}), digest = ''
                  WHERE id = ANY(${ids})`,
              sql`DELETE FROM advisory_package WHERE ecosystem = ${ecosystem} AND advisory_id = ANY(${ids})`,
            ]),
          ),
        ),

      ownRecords: sql<Omit<OwnRecord, "modified"> & { modified: Date }>`
        SELECT id, modified, ecosystems,
          ARRAY(SELECT name::text FROM advisory_package WHERE advisory_id = id ORDER BY name) AS packages
        FROM advisory WHERE own AND ecosystems <> '{}' ORDER BY id`.pipe(
        Effect.map((rows) => rows.map((row) => ({ ...row, modified: row.modified.toISOString() }))),
        orUnavailable,
      ),

      ownCounts: sql<{ ecosystem: Ecosystem; count: number }>`
        SELECT ecosystem, count(*)::int FROM advisory, unnest(ecosystems) AS ecosystem WHERE own GROUP BY 1`.pipe(
        Effect.map((rows) => new Map(rows.map(({ ecosystem, count }) => [ecosystem, count]))),
        orUnavailable,
      ),

      adopt: (ids) => Effect.asVoid(orUnavailable(sql`UPDATE advisory SET own = true WHERE id = ANY(${ids})`)),

      count: (ecosystem) => countOf(sql`SELECT count(*) FROM advisory WHERE ${ecosystem} = ANY(ecosystems)`),
    })
  }),
)
