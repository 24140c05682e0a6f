import { createHash } from "node:crypto"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { KeyBroker, type ModelKey } from "@glacis/domain/research/key-broker"
import { Effect, Layer, Redacted } from "effect"
import { SqlClient } from "effect/sql"
import { CompactEncrypt, compactDecrypt } from "jose"
import { orUnavailable } from "../database/errors.ts"

/** Keeps the keys in the database, as JWE under AES-256-GCM with a key made from the instance's secret. */
export const databaseBrokerLayer = (instanceSecret: Redacted.Redacted) =>
  Layer.effect(
    KeyBroker,
    Effect.gen(function* () {
      const sql = yield* SqlClient.SqlClient
      const sealingKey = createHash("sha256")
        .update(`glacis-model-keys:${Redacted.value(instanceSecret)}`)
        .digest()

      const seal = (secret: Redacted.Redacted): Effect.Effect<string> =>
        Effect.promise(() =>
          new CompactEncrypt(Buffer.from(Redacted.value(secret)))
            .setProtectedHeader({ alg: "dir", enc: "A256GCM" })
            .encrypt(sealingKey),
        )
      const unseal = (sealed: string): Effect.Effect<Redacted.Redacted, Unavailable> =>
        Effect.tryPromise({
          try: async () => Redacted.make(Buffer.from((await compactDecrypt(sealed, sealingKey)).plaintext).toString()),
          catch: () =>
            new Unavailable({ detail: "A model key was stored under another GLACIS_SECRET. Register it again." }),
        })

      return KeyBroker.of({
        keepAccess: Effect.void,

        put: (orgId, keys) =>
          Effect.forEach(keys, ({ platform, vendor, displayName, secret, model, addedBy }) =>
            Effect.flatMap(
              seal(secret),
              (sealed) => sql`
                INSERT INTO model_key (org_id, platform, vendor, display_name, sealed, model, added_by)
                VALUES (${orgId}, ${platform}, ${vendor}, ${displayName}, ${sealed}, ${model}, ${addedBy})
                ON CONFLICT (org_id, platform, vendor) DO UPDATE SET display_name = excluded.display_name, sealed = excluded.sealed,
                  model = excluded.model, added_by = excluded.added_by`,
            ),
          ).pipe(Effect.asVoid, sql.withTransaction, orUnavailable),

        revoke: (orgId, { platform, vendor }) =>
          sql`DELETE FROM model_key WHERE org_id = ${orgId} AND platform = ${platform} AND vendor = ${vendor} RETURNING 1`.pipe(
            Effect.map((rows) => rows.length > 0),
            orUnavailable,
          ),

        list: (orgId) =>
          sql<Omit<ModelKey, "secret"> & { sealed: string }>`
            SELECT platform, vendor, display_name, sealed, model, added_by
            FROM model_key WHERE org_id = ${orgId} ORDER BY platform, vendor`.pipe(
            Effect.flatMap(
              Effect.forEach(({ sealed, ...key }) => Effect.map(unseal(sealed), (secret) => ({ ...key, secret }))),
            ),
            orUnavailable,
          ),
      })
    }),
  )
