import { inspectorLayer } from "@glacis/adapters-formats/research/inspector"
import { workerPoolsLayer } from "@glacis/adapters-formats/worker-pools"
import { modelsLayer } from "@glacis/adapters-upstream/research/models"
import { releaseArchivesLayer } from "@glacis/adapters-upstream/research/release-archives"
import { vaultBrokerLayer } from "@glacis/adapters-upstream/research/vault-broker"
import { Layer } from "effect"
import type { Settings } from "../settings/settings.ts"

/** Vault, when it is set, takes the place of the broker in the database. */
export const researchLayer = ({ research }: Settings, workerFile: URL) =>
  Layer.mergeAll(
    Layer.provide(inspectorLayer, workerPoolsLayer(workerFile)),
    modelsLayer(research.models),
    releaseArchivesLayer,
    research.vault === undefined ? Layer.empty : vaultBrokerLayer(research.vault),
  )
