import { createHash } from "node:crypto"
import type { Advisory } from "@glacis/domain/packages/advisories/advisory"
import type { AdvisoryOrigin } from "@glacis/domain/packages/advisories/advisory-store"
import { isCveId } from "@glacis/domain/packages/advisories/finding"
import { Effect } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { toJson } from "../database/json.ts"
import { Revisions } from "../database/revisions.ts"
import { newestById } from "../sync/newest.ts"

/** Covers what Glacis made of the record too, so that a better reader corrects rows at the next import. */
const digestOf = ({ document, packages }: Advisory): string =>
  createHash("sha256")
    .update(JSON.stringify([document, packages]))
    .digest("base64url")
    .slice(0, 22)

const packageRows = ({ id, packages }: Advisory) =>
  packages.map(({ ecosystem, name, advisory }) => ({
    ecosystem,
    name,
    advisory_id: id,
    malware: advisory.malware,
    cve_ids: [id, ...advisory.aliases].filter(isCveId),
    advisory,
  }))

export const advisorySaver = Effect.gen(function* () {
  const sql = yield* SqlClient.SqlClient
  const { changing } = yield* Revisions

  // Some databases never move `modified`, so an equal time with other content counts as a change. A stored time in
  // the future is a mistake, and must not keep corrections out until then.
  const supersedes = (incoming: string) =>
    sql.literal(
      `(${incoming}.modified >= advisory.modified OR advisory.modified > now()) AND ${incoming}.digest <> advisory.digest`,
    )

  return Effect.fnUntraced(function* (batch: ReadonlyArray<Advisory>, origin: AdvisoryOrigin = "upstream") {
    const advisories = newestById(batch)
    const headers = toJson(
      advisories.map((advisory) => {
        const { id, modified, ecosystems } = advisory
        return { id, modified, ecosystems, digest: digestOf(advisory), own: origin === "operator" }
      }),
    )
    const incoming = sql`jsonb_populate_recordset(NULL::advisory, ${headers})`
    const [anyNews] = yield* sql`
      SELECT 1 FROM ${incoming} AS incoming
      WHERE coalesce((SELECT ${supersedes("incoming")} OR own AND NOT incoming.own FROM advisory WHERE id = incoming.id), true)
      LIMIT 1`
    if (anyNews === undefined) return 0

    const write = Effect.gen(function* () {
      if (origin === "upstream") {
        yield* sql`UPDATE advisory SET own = false WHERE own AND id = ANY(${advisories.map(({ id }) => id)})`
      }
      const rows = yield* sql<{ id: string; replaced: boolean }>`
        INSERT INTO advisory SELECT * FROM ${incoming} ORDER BY id
        ON CONFLICT (id) DO UPDATE
        SET modified = excluded.modified, digest = excluded.digest, ecosystems = excluded.ecosystems,
          own = excluded.own AND (advisory.own OR advisory.ecosystems = '{}')
        WHERE ${supersedes("excluded")} RETURNING id, xmax <> 0 AS replaced`
      // During a first sync there are no statistics yet, and a needless delete would scan the growing table.
      const replaced = rows.flatMap(({ id, replaced }) => (replaced ? id : []))
      const ids = new Set(rows.map(({ id }) => id))
      const changed = advisories.filter(({ id }) => ids.has(id))
      const documents = toJson(changed.map(({ id, document }) => ({ id, document })))
      yield* sql.batch([
        sql`INSERT INTO advisory_document SELECT * FROM jsonb_populate_recordset(NULL::advisory_document, ${documents})
            ON CONFLICT (id) DO UPDATE SET document = excluded.document`,
        sql`DELETE FROM advisory_package WHERE advisory_id = ANY(${replaced}::text[])`,
        sql`INSERT INTO advisory_package
            SELECT * FROM jsonb_populate_recordset(NULL::advisory_package, ${toJson(changed.flatMap(packageRows))})`,
      ])
      return changed.length
    })
    return yield* changing("data", write)
  }, orUnavailable)
})
