import { Layer, type Redacted } from "effect"
import { verdictStoreLayer } from "../intel/malware/verdict-store.ts"
import { analysisStoreLayer } from "./analysis-store.ts"
import { jobStoreLayer } from "./job-store.ts"
import { databaseBrokerLayer } from "./key-broker.ts"
import { opinionStoreLayer } from "./opinion-store.ts"

export const researchStoresLayer = (secret: Redacted.Redacted) =>
  Layer.mergeAll(analysisStoreLayer, databaseBrokerLayer(secret), jobStoreLayer, opinionStoreLayer, verdictStoreLayer)
