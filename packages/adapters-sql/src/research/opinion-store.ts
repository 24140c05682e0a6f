import { hash } from "node:crypto"
import { purlOfPackage } from "@glacis/domain/packages/purl"
import type { ModelKey } from "@glacis/domain/research/key-broker"
import { type ModelFailure, OpinionStore, type Opinions } from "@glacis/domain/research/opinions"
import { Clock, Effect, Layer, Redacted } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { instant } from "../database/instant.ts"
import { toJson } from "../database/json.ts"
import { firstRow } from "../database/rows.ts"

const fingerprintOf = ({ secret, model }: ModelKey): string => hash("sha256", `${Redacted.value(secret)} ${model}`)

export const opinionStoreLayer = Layer.effect(
  OpinionStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const rowOf = (orgId: string, key: ModelKey) =>
      sql`org_id = ${orgId} AND platform = ${key.platform} AND vendor = ${key.vendor} AND fingerprint = ${fingerprintOf(key)}`
    return OpinionStore.of({
      noteUse: (orgId, key, failure) =>
        Effect.flatMap(Clock.currentTimeMillis, (now) =>
          failure === undefined
            ? sql`DELETE FROM model_failure WHERE ${rowOf(orgId, key)}`
            : sql`INSERT INTO model_failure
                  VALUES (${orgId}, ${key.platform}, ${key.vendor}, ${fingerprintOf(key)}, ${failure}, ${new Date(now)})
                  ON CONFLICT (org_id, platform, vendor) DO UPDATE
                  SET fingerprint = excluded.fingerprint, detail = excluded.detail, failed_at = excluded.failed_at`,
        ).pipe(Effect.asVoid, orUnavailable),
      failureOf: (orgId, key) =>
        firstRow(sql<ModelFailure>`
          SELECT detail, ${sql.literal(instant("failed_at"))} AS at FROM model_failure WHERE ${rowOf(orgId, key)}`),
      save: (orgId, release, opinions) =>
        sql`INSERT INTO model_opinion VALUES (${orgId}, ${purlOfPackage(release)}, ${toJson(opinions)})
            ON CONFLICT (org_id, purl) DO UPDATE SET opinions = excluded.opinions`.pipe(Effect.asVoid, orUnavailable),
      find: (orgId, release) =>
        firstRow(sql<{ opinions: Opinions }>`
          SELECT opinions FROM model_opinion WHERE org_id = ${orgId} AND purl = ${purlOfPackage(release)}`).pipe(
          Effect.map((row) => row?.opinions),
        ),
    })
  }),
)
