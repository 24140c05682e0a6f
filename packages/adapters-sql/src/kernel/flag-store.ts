import { type FlagSources, FlagStore, type Flags, resolveFlags } from "@glacis/domain/kernel/access/flags"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { Revisions } from "../database/revisions.ts"

export type FlagSettings = Omit<FlagSources, "stored">

export const flagStoreLayer = (settings: FlagSettings) =>
  Layer.effect(
    FlagStore,
    Effect.gen(function* () {
      const sql = yield* SqlClient.SqlClient
      const { cache: cacheOf, changing } = yield* Revisions
      const cache = cacheOf<FlagSources & { readonly enabled: Flags }>("flags", 1)
      const load = sql<{ name: string; enabled: boolean }>`SELECT name, enabled FROM flag`.pipe(
        Effect.map((rows) => {
          const sources = { ...settings, stored: new Map(rows.map(({ name, enabled }) => [name, enabled])) }
          return { ...sources, enabled: resolveFlags(sources) }
        }),
        orUnavailable,
      )
      return FlagStore.of({
        current: cache.get("all", load),
        store: (name, enabled) =>
          changing(
            "flags",
            enabled === null
              ? sql`DELETE FROM flag WHERE name = ${name}`
              : sql`INSERT INTO flag VALUES (${name}, ${enabled}) ON CONFLICT (name) DO UPDATE SET enabled = ${enabled}`,
          ).pipe(Effect.asVoid),
      })
    }),
  )
