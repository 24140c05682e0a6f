import type { Unavailable } from "@glacis/domain/kernel/errors"
import type { ReportedIndicator } from "@glacis/domain/packages/advisories/campaign"
import type { IndexPart, IndexValues } from "@glacis/domain/policy/lookup-index/records"
import { Effect } from "effect"
import type { SqlClient, Statement } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { keyList } from "../../database/key-list.ts"
import { ownVerdictsOf } from "../../intel/malware/verdict-lookup.ts"
import { tracedAdvisory } from "../../packages/advisory-lookup.ts"
import { cveSignalsOf } from "../../packages/cve-signals.ts"
import { storedPolicyOf } from "../policy-lookup.ts"

type Texts = ReadonlyMap<string, string>

interface Part {
  /** Selects every `key`. */
  readonly keys: Statement.Fragment
  readonly keysAtOnce: number
  /** The JSON of those that have a record. */
  readonly load: (keys: ReadonlyArray<string>) => Effect.Effect<Texts, Unavailable>
}

/** How each part of the index is read. `conceal` gives what stands for an indicator's value. */
export const partsOf = (sql: SqlClient.SqlClient, conceal: (value: string) => string): Record<IndexPart, Part> => {
  const packageKey = sql.literal("ecosystem || ' ' || name")
  const isOfKey = sql.literal("ecosystem = split_part(key, ' ', 1) AND name = substr(key, strpos(key, ' ') + 1)")
  const concealed = <Indicator extends ReportedIndicator>(indicators: ReadonlyArray<Indicator>) =>
    indicators.map((indicator) => ({ ...indicator, value: conceal(indicator.value) }))

  const withoutValues = (json: string): string => {
    if (!json.includes('"trace":')) return json
    const advisories: IndexValues["packages"] = JSON.parse(json)
    return JSON.stringify(
      advisories.map(({ trace, ...rest }) =>
        trace ? { ...rest, trace: { ...trace, indicators: concealed(trace.indicators) } } : rest,
      ),
    )
  }

  /** The database writes the JSON, which spares parsing it. */
  const textsOf = (keys: ReadonlyArray<string>, json: Statement.Fragment) =>
    sql<{ key: string; json: string | null }>`
      SELECT key, (${json}) AS json FROM unnest(${keyList(sql, keys)}) AS key`.withoutTransform.pipe(
      Effect.map((rows): Texts => new Map(rows.flatMap(({ key, json }) => (json === null ? [] : [[key, json]])))),
      orUnavailable,
    )

  const asTexts = <Name extends IndexPart>(values: Iterable<readonly [string, IndexValues[Name]]>): Texts =>
    new Map(Array.from(values, ([key, value]) => [key, JSON.stringify(value)]))

  return {
    packages: {
      keys: sql`SELECT ${packageKey} AS key FROM advisory_package GROUP BY ecosystem, name`,
      keysAtOnce: 500,
      load: (keys) =>
        textsOf(
          keys,
          sql`SELECT '[' || string_agg((${tracedAdvisory(sql)})::text, ',' ORDER BY advisory_id) || ']'
              FROM advisory_package p WHERE ${isOfKey}`,
        ).pipe(Effect.map((texts) => new Map(Array.from(texts, ([key, json]) => [key, withoutValues(json)])))),
    },
    signals: {
      keys: sql`SELECT DISTINCT unnest(cve_ids) AS key FROM advisory_package WHERE cve_ids <> '{}'`,
      keysAtOnce: 1000,
      load: (keys) =>
        orUnavailable(
          Effect.map(cveSignalsOf(sql, keys), (rows) => asTexts<"signals">(rows.map(({ id, ...cve }) => [id, cve]))),
        ),
    },
    verdicts: {
      keys: sql`SELECT ${packageKey} AS key FROM release_scan UNION SELECT ${packageKey} FROM malware_decision`,
      keysAtOnce: 50,
      load: (keys) =>
        Effect.map(ownVerdictsOf(sql, keys), (found) =>
          asTexts<"verdicts">(
            [...found]
              .filter(([, { scans, decisions }]) => scans.length + decisions.length > 0)
              .map(([key, { scans, decisions }]) => [
                key,
                { scans: scans.map((scan) => ({ ...scan, indicators: concealed(scan.indicators) })), decisions },
              ]),
          ),
        ),
    },
    listings: {
      keys: sql`SELECT ${packageKey} || ' ' || registry AS key FROM registry_listing`,
      keysAtOnce: 100,
      load: (keys) =>
        textsOf(
          keys,
          sql`SELECT json_build_object('listing', listing, 'fetchedAt', floor(extract(epoch FROM fetched_at) * 1000))::text
              FROM registry_listing WHERE ecosystem = split_part(key, ' ', 1) AND name = split_part(key, ' ', 2)
                AND ${packageKey} || ' ' || registry = key`,
        ),
    },
    tenants: {
      keys: sql`SELECT id::text AS key FROM organization`,
      keysAtOnce: 10,
      load: Effect.fnUntraced(function* (keys) {
        const present = yield* sql<{ id: string }>`SELECT id FROM organization WHERE id::text = ANY(${keys})`
        const policies = yield* Effect.forEach(present, ({ id }) =>
          Effect.map(storedPolicyOf(sql, id), (policy) => [id, policy] as const),
        )
        return asTexts<"tenants">(policies)
      }, orUnavailable),
    },
  }
}
