import { BadUpstream } from "@glacis/domain/kernel/errors"
import { KeyBroker, type KeySlot, Platform, Vendor } from "@glacis/domain/research/key-broker"
import { Effect, Layer, Redacted, Schema } from "effect"
import { Web } from "../web/web.ts"
import { type JsonCall, jsonService } from "./json-service.ts"

export interface VaultSettings {
  readonly url: string
  readonly token: Redacted.Redacted
  /** Where the KV version 2 engine is mounted. */
  readonly mount: string
  readonly namespace: string | undefined
}

const Stored = Schema.Struct({
  data: Schema.Struct({
    data: Schema.Struct({
      displayName: Schema.String,
      apiKey: Schema.String,
      model: Schema.optionalKey(Schema.NullOr(Schema.String)),
      addedBy: Schema.optionalKey(Schema.NullOr(Schema.String)),
    }),
  }),
})
const Written = Schema.Struct({ data: Schema.Struct({ version: Schema.Int }) })

const OwnToken = Schema.Struct({
  data: Schema.Struct({ ttl: Schema.Int, renewable: Schema.optionalKey(Schema.Boolean) }),
})
const Renewed = Schema.Struct({ auth: Schema.Struct({ lease_duration: Schema.Int }) })

const longestPauseSeconds = 3600
const retrySeconds = 30

const slots: ReadonlyArray<KeySlot> = Platform.literals.flatMap((platform) =>
  Vendor.literals.map((vendor) => ({ platform, vendor })),
)

/** Keeps each key at `glacis/<organisation>/<platform>/<vendor>`. */
export const vaultBrokerLayer = ({ url, token, mount, namespace }: VaultSettings) =>
  Layer.effect(
    KeyBroker,
    Effect.gen(function* () {
      const call = jsonService(yield* Web, "The key broker", "10 seconds")
      const to = (method: JsonCall["method"], path: string): JsonCall => ({
        method,
        url: `${url.replace(/\/+$/, "")}/v1/${path}`,
        headers: { "x-vault-token": Redacted.value(token), ...(namespace && { "x-vault-namespace": namespace }) },
      })
      const at = (
        method: JsonCall["method"],
        area: "data" | "metadata",
        orgId: string,
        { platform, vendor }: KeySlot,
      ): JsonCall => to(method, `${mount}/${area}/glacis/${orgId}/${platform}/${vendor}`)
      const read = (orgId: string, slot: KeySlot) =>
        Effect.map(call(at("GET", "data", orgId, slot), Stored), (found) => found?.data.data)

      /** Gives the seconds until it is due again, or nothing for a token that takes no renewal. */
      const renewToken = Effect.gen(function* () {
        const own = (yield* call(to("GET", "auth/token/lookup-self"), OwnToken))?.data
        if (own === undefined || own.ttl === 0) return undefined
        if (!own.renewable) {
          yield* Effect.logWarning(`GLACIS_VAULT_TOKEN cannot be renewed, and expires in ${own.ttl} seconds`)
          return undefined
        }
        const renewed = yield* call({ ...to("POST", "auth/token/renew-self"), body: {} }, Renewed)
        return Math.min(Math.max((renewed?.auth.lease_duration ?? own.ttl) / 3, 1), longestPauseSeconds)
      }).pipe(
        Effect.catch(({ detail }) =>
          Effect.as(Effect.logWarning(`Could not renew GLACIS_VAULT_TOKEN: ${detail}`), retrySeconds),
        ),
      )

      return KeyBroker.of({
        keepAccess: Effect.gen(function* () {
          for (let pause = yield* renewToken; pause !== undefined; pause = yield* renewToken) {
            yield* Effect.sleep(pause * 1000)
          }
        }),

        put: (orgId, keys) =>
          Effect.forEach(
            keys,
            ({ displayName, secret, model, addedBy, ...slot }) =>
              Effect.filterOrFail(
                call(
                  {
                    ...at("POST", "data", orgId, slot),
                    body: { data: { displayName, apiKey: Redacted.value(secret), model, addedBy } },
                  },
                  Written,
                ),
                (written) => written !== undefined,
                () => new BadUpstream({ detail: `The key broker has no KV version 2 engine at ${mount}` }),
              ),
            { discard: true },
          ),

        // Deleting the metadata destroys the earlier versions too.
        revoke: Effect.fnUntraced(function* (orgId, slot) {
          if ((yield* read(orgId, slot)) === undefined) return false
          yield* call(at("DELETE", "metadata", orgId, slot), Schema.Unknown)
          return true
        }),

        list: Effect.fnUntraced(function* (orgId) {
          const found = yield* Effect.forEach(slots, (slot) => read(orgId, slot), { concurrency: 3 })
          return slots.flatMap((slot, index) => {
            const key = found[index]
            if (key === undefined) return []
            const { displayName, apiKey, model = null, addedBy = null } = key
            return [{ ...slot, displayName, secret: Redacted.make(apiKey), model, addedBy }]
          })
        }),
      })
    }),
  )
