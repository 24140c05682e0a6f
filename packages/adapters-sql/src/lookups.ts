import { Layer } from "effect"
import { clientLayer, type DatabaseLocation } from "./database/client.ts"
import { requireMigrated } from "./database/migrate.ts"
import { revisionsLayer } from "./database/revisions.ts"
import { exploitationLookupLayer } from "./intel/exploitation/exploitation-lookup.ts"
import { verdictLookupLayer } from "./intel/malware/verdict-lookup.ts"
import { migrations } from "./migrations/index.ts"
import { advisoryLookupLayer } from "./packages/advisory-lookup.ts"
import { policyLookupLayer } from "./policy/policy-lookup.ts"
import { coverageLookupLayer } from "./sync/coverage-lookup.ts"

/** What a verdict, a scan's report and CRA evidence read. */
export const lookupsLayer = Layer.mergeAll(
  advisoryLookupLayer,
  coverageLookupLayer,
  exploitationLookupLayer,
  policyLookupLayer,
  verdictLookupLayer,
)

/** The lookups alone, over a database that another process keeps. It writes nothing, so a read-only role will do. */
export const readOnlyLayer = (database: DatabaseLocation) =>
  lookupsLayer.pipe(
    Layer.provide(revisionsLayer),
    Layer.provide(Layer.effectDiscard(requireMigrated(migrations))),
    Layer.provide(clientLayer(database)),
  )
