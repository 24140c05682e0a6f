import { allowlistCsvLayer } from "@glacis/adapters-formats/firewall/allowlist/csv"
import { lockfileReaderLayer } from "@glacis/adapters-formats/firewall/webhook/lockfile-reader"
import { sarifWriterLayer } from "@glacis/adapters-formats/firewall/webhook/sarif-writer"
import { secretsLayer } from "@glacis/adapters-sql/access/secrets"
import { sessionTokensLayer } from "@glacis/adapters-sql/internal/session-tokens"
import { storesLayer } from "@glacis/adapters-sql/stores"
import { notificationsLayer } from "@glacis/adapters-upstream/firewall/notifications/layer"
import { FeedBackoff, FeedStall } from "@glacis/adapters-upstream/sync/download"
import { sourcesLayer } from "@glacis/adapters-upstream/sync/sources"
import { webLayer } from "@glacis/adapters-upstream/web/web"
import { CurrentLimits } from "@glacis/domain/access/limits"
import { PostureOverride } from "@glacis/domain/firewall/allowlist/posture"
import { BlockTimeout } from "@glacis/domain/intel/block-timeout"
import { registryFactsLayer } from "@glacis/domain/packages/registry-facts"
import { PublicUrl } from "@glacis/domain/public-url"
import { StaleAfterDays } from "@glacis/domain/sync/data-age"
import { Duration, Effect, Layer } from "effect"
import { signerLayer } from "../export/wiring.ts"
import { internalLayer } from "../internal/wiring.ts"
import { researchLayer } from "../research/wiring.ts"
import { builtWorker, databaseOf } from "./database.ts"
import { readNotificationSettings } from "./notification-settings.ts"
import { registriesOf } from "./registries.ts"
import { secretOf } from "./secret.ts"
import type { Settings } from "./settings.ts"
import { version } from "./version.ts"

/** Every port, wired to its adapter. */
export const appLayer = (settings: Settings, workerFile = builtWorker) => {
  const { flags, offline, registries } = settings
  const namedUrls = [...settings.namedUrls, ...registries.named, ...settings.research.named]
  const database = databaseOf(settings, workerFile)
  return sourcesLayer(settings.feeds).pipe(
    Layer.provideMerge(researchLayer(settings, workerFile)),
    Layer.provideMerge(Layer.provideMerge(registryFactsLayer, registriesOf(settings, {}, workerFile))),
    Layer.provideMerge(
      Layer.unwrap(
        Effect.map(secretOf(settings), (secret) =>
          Layer.mergeAll(storesLayer({ database, secret, flags }), secretsLayer(secret), sessionTokensLayer(secret)),
        ),
      ),
    ),
    Layer.provideMerge(
      Layer.mergeAll(
        lockfileReaderLayer(new URL("./upload-worker.js", workerFile)),
        sarifWriterLayer(version),
        webLayer({ offline, namedUrls, userAgent: `glacis/${version}` }),
        settings.publicUrl === undefined ? Layer.empty : Layer.succeed(PublicUrl, settings.publicUrl),
        allowlistCsvLayer,
        internalLayer(settings),
        signerLayer(settings.environment),
        Layer.succeed(PostureOverride, settings.environment.ALLOWLIST_MALICIOUS_GATE_POSTURE?.trim() || undefined),
        Layer.unwrap(Effect.map(readNotificationSettings(settings), notificationsLayer)),
        Layer.succeed(FeedBackoff, Duration.millis(settings.feedBackoffMillis)),
        Layer.succeed(StaleAfterDays, settings.staleAfterDays),
        Layer.succeed(FeedStall, Duration.millis(settings.feedStallMillis)),
        Layer.succeed(BlockTimeout, settings.blockTimeoutMillis),
        Layer.succeed(CurrentLimits, settings.limits),
      ),
    ),
  )
}

export type App = Layer.Success<ReturnType<typeof appLayer>>
