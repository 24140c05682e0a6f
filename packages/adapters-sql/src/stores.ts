import { Effect, Layer, type Redacted } from "effect"
import { clientLayer, type DatabaseLocation } from "./database/client.ts"
import { migrate } from "./database/migrate.ts"
import { revisionsLayer } from "./database/revisions.ts"
import { allowlistStoreLayer } from "./firewall/allowlist/allowlist-store.ts"
import { approvalStoreLayer } from "./firewall/approvals/approval-store.ts"
import { approvalQueueLayer } from "./firewall/approvals/raise.ts"
import { auditLogLayer, auditSinkLayer } from "./firewall/audit/audit-log.ts"
import { auditTallyLayer } from "./firewall/audit/audit-tally.ts"
import { deviceCopyLayer } from "./firewall/endpoint/device-copy.ts"
import { malwareListLayer } from "./firewall/endpoint/malware-list.ts"
import { enrollmentTokenStoreLayer } from "./firewall/endpoint/token-store.ts"
import { exceptionStoreLayer } from "./firewall/exceptions/exception-store.ts"
import { dataRevisionLayer } from "./firewall/proxy/data-revision.ts"
import { seatLookupLayer } from "./firewall/seats/seat-lookup.ts"
import { seatStoreLayer } from "./firewall/seats/seat-store.ts"
import { scanStoreLayer } from "./firewall/uploads/scan-store.ts"
import { ensureDefaultOrganization } from "./identity/default-organization.ts"
import { deviceStoreLayer } from "./identity/device-store.ts"
import { directoryLayer } from "./identity/directory.ts"
import { accessStoresLayer } from "./identity/stores.ts"
import { cveListStoreLayer } from "./intel/cve/cve-list-store.ts"
import { cveOriginalsLayer } from "./intel/cve/cve-originals.ts"
import { cveSearchLayer } from "./intel/cve/cve-search.ts"
import { cveStoreLayer } from "./intel/cve/cve-store.ts"
import { cveDetailCacheLayer } from "./intel/cve/detail-cache.ts"
import { activityStoreLayer } from "./intel/exploitation/activity-store.ts"
import { exploitationStoreLayer } from "./intel/exploitation/exploitation-store.ts"
import { lifecycleStoreLayer } from "./intel/lifecycle/lifecycle-store.ts"
import { campaignStoreLayer } from "./intel/malware/campaign-store.ts"
import { productStoreLayer } from "./intel/products/product-store.ts"
import { scoreStoreLayer } from "./intel/scoring/score-store.ts"
import { watchlistStoreLayer } from "./intel/scoring/watchlist-store.ts"
import { vendorAdvisoryStoreLayer } from "./intel/vendor-advisories/vendor-advisory-store.ts"
import { techniqueStoreLayer } from "./intel/weakness/technique-store.ts"
import { weaknessStoreLayer } from "./intel/weakness/weakness-store.ts"
import { type FlagSettings, flagStoreLayer } from "./kernel/flag-store.ts"
import { lookupsLayer } from "./lookups.ts"
import { migrations } from "./migrations/index.ts"
import { deliveryStoreLayer } from "./notifications/delivery-store.ts"
import { outboxLayer } from "./notifications/outbox.ts"
import { storageCheckLayer } from "./operation/storage-check.ts"
import { advisoryStoreLayer } from "./packages/advisory-store.ts"
import { packageDirectoryLayer } from "./packages/directory.ts"
import { listingStoreLayer } from "./packages/listing-store.ts"
import { changeLogLayer } from "./policy/change-log.ts"
import { indexSourceLayer } from "./policy/lookup-index/index-source.ts"
import { policyStoreLayer } from "./policy/policy-store.ts"
import { researchStoresLayer } from "./research/stores.ts"
import { snapshotStoreLayer } from "./surfaces/export/snapshot-store.ts"
import { internalKeyStoreLayer } from "./surfaces/internal/key-store.ts"
import { tenancyStoreLayer } from "./surfaces/internal/tenancy-store.ts"
import { sampleStoreLayer } from "./surfaces/sync/sample-store.ts"
import { syncStoreLayer } from "./sync/sync-store.ts"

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
        Layer.provideMerge(auditSinkLayer, auditLogLayer),
        auditTallyLayer,
        seatLookupLayer,
        seatStoreLayer,
        enrollmentTokenStoreLayer,
        approvalQueueLayer,
        approvalStoreLayer,
        exceptionStoreLayer,
        scanStoreLayer,
        deviceStoreLayer,
        directoryLayer,
        malwareListLayer,
        deviceCopyLayer,
        dataRevisionLayer,
        outboxLayer,
        deliveryStoreLayer(secret),
        policyStoreLayer,
        changeLogLayer,
        indexSourceLayer(secret),
      ),
    ),
    Layer.provideMerge(lookupsLayer),
    Layer.provideMerge(revisionsLayer),
    Layer.provideMerge(prepareDatabase),
    Layer.provideMerge(clientLayer(database)),
  )
