import { secretsLayer } from "@glacis/adapters-crypto/identity/secrets"
import { sessionTokensLayer } from "@glacis/adapters-crypto/surfaces/internal/session-tokens"
import { allowlistCsvLayer } from "@glacis/adapters-formats/firewall/allowlist/csv"
import { sarifWriterLayer } from "@glacis/adapters-formats/firewall/uploads/sarif-writer"
import { workerPoolsLayer } from "@glacis/adapters-formats/worker-pools"
import { storesLayer } from "@glacis/adapters-sql/stores"
import { notificationsLayer } from "@glacis/adapters-upstream/notifications/layer"
import { FeedBackoff, FeedStall } from "@glacis/adapters-upstream/sync/download"
import { sourcesLayer } from "@glacis/adapters-upstream/sync/sources"
import { PostureOverride } from "@glacis/domain/firewall/allowlist/posture"
import { PrivatePackages } from "@glacis/domain/firewall/endpoint/copy/private-names"
import { CurrentLimits } from "@glacis/domain/kernel/metering/limits"
import { PublicUrl } from "@glacis/domain/kernel/public-url"
import { registryFactsLayer } from "@glacis/domain/packages/registry/registry-facts"
import { BlockTimeout } from "@glacis/domain/surfaces/unified/blocks/block-timeout"
import { StaleAfterDays } from "@glacis/domain/sync/data-age"
import { Duration, Effect, Layer } from "effect"
import { journalLayer } from "../lookup-index/take-up-journal.ts"
import { GivenEnvironment } from "../settings/given-environment.ts"
import { readNotificationSettings } from "../settings/notification-settings.ts"
import type { Settings } from "../settings/settings.ts"
import { version } from "../version.ts"
import { dataDirectoryLayer } from "./data-directory.ts"
import { builtWorker, databaseOf } from "./database.ts"
import { signerLayer } from "./export.ts"
import { internalLayer } from "./internal-plane.ts"
import { registriesOf } from "./registries.ts"
import { researchLayer } from "./research.ts"
import { secretOf } from "./secret.ts"
import { uploadsLayer } from "./uploads.ts"
import { webOf } from "./web.ts"

/** Every port, wired to its adapter. */
export const appLayer = (settings: Settings, workerFile = builtWorker) => {
  const { flags } = settings
  const database = databaseOf(settings, workerFile)
  return Layer.merge(sourcesLayer(settings.feeds), journalLayer(settings)).pipe(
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
        Layer.provide(uploadsLayer(settings), workerPoolsLayer(workerFile)),
        sarifWriterLayer(version),
        webOf(settings),
        settings.publicUrl === undefined ? Layer.empty : Layer.succeed(PublicUrl, settings.publicUrl),
        allowlistCsvLayer,
        dataDirectoryLayer(settings),
        Layer.succeed(GivenEnvironment, settings.environment),
        internalLayer(settings),
        signerLayer(settings.environment),
        Layer.succeed(PostureOverride, settings.environment.ALLOWLIST_MALICIOUS_GATE_POSTURE?.trim() || undefined),
        Layer.unwrap(Effect.map(readNotificationSettings(settings), notificationsLayer)),
        Layer.succeed(FeedBackoff, Duration.millis(settings.feedBackoffMillis)),
        Layer.succeed(PrivatePackages, settings.registries.privatePackages),
        Layer.succeed(StaleAfterDays, settings.staleAfterDays),
        Layer.succeed(FeedStall, Duration.millis(settings.feedStallMillis)),
        Layer.succeed(BlockTimeout, settings.blockTimeoutMillis),
        Layer.succeed(CurrentLimits, settings.limits),
      ),
    ),
  )
}

export type App = Layer.Success<ReturnType<typeof appLayer>>
