import type { PackageAdvisory } from "@glacis/domain/packages/advisories/advisory"
import {
  type Mention,
  type NamedPackage,
  type NameQuery,
  PackageDirectory,
} from "@glacis/domain/packages/advisories/directory"
import type { PackageKey } from "@glacis/domain/packages/ecosystem"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { countOf } from "../database/rows.ts"

/**
 * The most names considered for each ecosystem. A short prefix matches tens of thousands of malware names, but the
 * exact name sorts first.
 */
const candidates = 500

export const packageDirectoryLayer = Layer.effect(
  PackageDirectory,
  Effect.map(SqlClient.SqlClient, (sql) => {
    const named = ({ ecosystem, name, anywhere }: NameQuery) => {
      const fits = anywhere
        ? sql`strpos(lower(name), ${name.toLowerCase()}) > 0`
        : sql`name >= ${name} AND name < ${`${name}\u{10FFFF}`}`
      return sql`(
        SELECT ecosystem, name, count(*)::int AS advisories, bool_or(malware) AS malware, name = ${name} AS exact
        FROM advisory_package WHERE ecosystem = ${ecosystem} AND ${fits}
        GROUP BY ecosystem, name ORDER BY name LIMIT ${candidates})`
    }
    return PackageDirectory.of({
      search: (queries, limit) =>
        orUnavailable(sql<NamedPackage>`
          SELECT ecosystem, name, advisories, malware FROM (${sql.join(" UNION ALL ", false)(queries.map(named))}) found
          ORDER BY exact DESC, advisories DESC, length(name), name, ecosystem LIMIT ${limit}`),

      ofCve: (cveId, { limit, offset }) => {
        const naming = sql`advisory_package WHERE cve_ids <> '{}' AND cve_ids @> ${[cveId]} GROUP BY ecosystem, name`
        return Effect.all({
          items: orUnavailable(sql<PackageKey & { advisories: ReadonlyArray<PackageAdvisory> }>`
            SELECT ecosystem, name, jsonb_agg(advisory ORDER BY advisory_id) AS advisories FROM ${naming}
            ORDER BY ecosystem, name LIMIT ${limit} OFFSET ${offset}`),
          total: countOf(sql`SELECT count(*) FROM (SELECT FROM ${naming}) named`),
        })
      },

      ofAdvisory: (id) =>
        orUnavailable(sql<Mention>`
          SELECT ecosystem, name, advisory FROM advisory_package WHERE advisory_id = ${id} ORDER BY ecosystem, name`),
    })
  }),
)
