import { AuditLog } from "@glacis/domain/firewall/audit/audit-log"
import { AuditSink } from "@glacis/domain/firewall/audit/audit-sink"
import type { Environment } from "@glacis/domain/kernel/environment"
import { AdvisoryLookup } from "@glacis/domain/packages/advisories/advisory-lookup"
import { AdvisoryStore } from "@glacis/domain/packages/advisories/advisory-store"
import { type Context, Effect, Layer, Option } from "effect"
import { readSettings } from "../settings/settings.ts"
import { appLayer } from "./app.ts"

/** Gives a way to use the port that the caller has at the time of each call, or else the one that was wired. */
const latest = <Id, Shape>(port: Context.Service<Id, Shape>) =>
  Effect.map(
    port,
    (wired) =>
      <A, E>(use: (service: Shape) => Effect.Effect<A, E>): Effect.Effect<A, E> =>
        Effect.flatMap(Effect.serviceOption(port), (own) => use(Option.getOrElse(own, () => wired))),
  )

/** Whoever replaces a store replaces its small port too. Else verdicts would miss the advisories that a sync has saved. */
const followingTheirStores = Layer.mergeAll(
  Layer.effect(
    AdvisoryLookup,
    Effect.map(latest(AdvisoryStore), (use) =>
      AdvisoryLookup.of({
        dossiers: (keys) => use((store) => store.dossiers(keys)),
        isEmpty: use((store) => store.isEmpty),
      }),
    ),
  ),
  Layer.effect(
    AuditSink,
    Effect.map(latest(AuditLog), (use) => AuditSink.of({ append: (entries) => use((log) => log.append(entries)) })),
  ),
)

/** Every port, for a service that embeds Glacis and may replace some. */
export const hostLayer = (environment: Environment, workerFile?: URL) =>
  readSettings(environment, { dataDir: Option.none(), preset: Option.none() }).pipe(
    Effect.map((settings) => Layer.provideMerge(followingTheirStores, appLayer(settings, workerFile))),
    Layer.unwrap,
  )
