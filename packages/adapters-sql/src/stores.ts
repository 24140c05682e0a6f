import { Effect, Layer, type Redacted } from "effect"
import { ensureDefaultOrganization } from "./access/default-organization.ts"
import { type FlagSettings, flagStoreLayer } from "./access/flag-store.ts"
import { accessStoresLayer } from "./access/stores.ts"
import { cveListStoreLayer } from "./cve/cve-list-store.ts"
import { cveOriginalsLayer } from "./cve/cve-originals.ts"
import { cveSearchLayer } from "./cve/cve-search.ts"
import { cveStoreLayer } from "./cve/cve-store.ts"
import { cveDetailCacheLayer } from "./cve/detail-cache.ts"
import { clientLayer, type DatabaseLocation } from "./database/client.ts"
import { migrate } from "./database/migrate.ts"
import { revisionsLayer } from "./database/revisions.ts"
import { activityStoreLayer } from "./exploitation/activity-store.ts"
import { exploitationStoreLayer } from "./exploitation/exploitation-store.ts"
import { snapshotStoreLayer } from "./export/snapshot-store.ts"
import { allowlistStoreLayer } from "./firewall/allowlist/allowlist-store.ts"
import { approvalStoreLayer } from "./firewall/approvals/approval-store.ts"
import { auditLogLayer } from "./firewall/audit-log.ts"
import { auditTallyLayer } from "./firewall/audit-tally.ts"
import { deviceStoreLayer } from "./firewall/devices/device-store.ts"
import { malwareListLayer } from "./firewall/devices/malware-list.ts"
import { enrollmentTokenStoreLayer } from "./firewall/devices/token-store.ts"
import { directoryLayer } from "./firewall/directory.ts"
import { exceptionStoreLayer } from "./firewall/exceptions/exception-store.ts"
import { outboxLayer } from "./firewall/notifications/outbox.ts"
import { policyStoreLayer } from "./firewall/policy-store.ts"
import { seatStoreLayer } from "./firewall/seats/seat-store.ts"
import { scanStoreLayer } from "./firewall/webhook/scan-store.ts"
import { campaignStoreLayer } from "./intel/campaign-store.ts"
import { productStoreLayer } from "./intel/product-store.ts"
import { internalKeyStoreLayer } from "./internal/key-store.ts"
import { tenancyStoreLayer } from "./internal/tenancy-store.ts"
import { lifecycleStoreLayer } from "./lifecycle/lifecycle-store.ts"
import { migrations } from "./migrations/index.ts"
import { storageCheckLayer } from "./operation/storage-check.ts"
import { advisoryStoreLayer } from "./packages/advisory-store.ts"
import { packageDirectoryLayer } from "./packages/directory.ts"
import { listingStoreLayer } from "./packages/listing-store.ts"
import { researchStoresLayer } from "./research/stores.ts"
import { scoreStoreLayer } from "./scoring/score-store.ts"
import { watchlistStoreLayer } from "./scoring/watchlist-store.ts"
import { sampleStoreLayer } from "./sync/sample-store.ts"
import { syncStoreLayer } from "./sync/sync-store.ts"
import { vendorAdvisoryStoreLayer } from "./vendor-advisories/vendor-advisory-store.ts"
import { techniqueStoreLayer } from "./weakness/technique-store.ts"
import { weaknessStoreLayer } from "./weakness/weakness-store.ts"

export interface StoreSettings {
  readonly database: DatabaseLocation
  readonly secret: Redacted.Redacted
  readonly flags: FlagSettings
}

const prepareDatabase = Layer.effectDiscard(Effect.andThen(migrate(migrations), ensureDefaultOrganization))

/** Every store, over a migrated database. */
export const storesLayer = ({ database, secret, flags }: StoreSettings) =>
  sampleStoreLayer.pipe(
    Layer.provideMerge(
      Layer.mergeAll(
        accessStoresLayer,
        flagStoreLayer(flags),
        storageCheckLayer,
        syncStoreLayer,
        internalKeyStoreLayer,
        tenancyStoreLayer,
        researchStoresLayer(secret),

        activityStoreLayer,
        exploitationStoreLayer,
        scoreStoreLayer,
        watchlistStoreLayer,
        snapshotStoreLayer,

        advisoryStoreLayer,
        campaignStoreLayer,
        productStoreLayer,
        listingStoreLayer,
        packageDirectoryLayer,
        cveStoreLayer,
        vendorAdvisoryStoreLayer,
        techniqueStoreLayer,
        weaknessStoreLayer,
        lifecycleStoreLayer,
        cveSearchLayer,
        cveDetailCacheLayer,
        cveOriginalsLayer,
        cveListStoreLayer,

        allowlistStoreLayer,
        auditLogLayer,
        auditTallyLayer,
        seatStoreLayer,
        enrollmentTokenStoreLayer,
        approvalStoreLayer,
        exceptionStoreLayer,
        scanStoreLayer,
        deviceStoreLayer,
        directoryLayer,
        malwareListLayer,
        outboxLayer(secret),
        policyStoreLayer,
      ),
    ),
    Layer.provideMerge(revisionsLayer),
    Layer.provideMerge(prepareDatabase),
    Layer.provideMerge(clientLayer(database)),
  )
