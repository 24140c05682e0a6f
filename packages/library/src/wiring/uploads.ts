import { lockfileReaderLayer } from "@glacis/adapters-formats/firewall/uploads/lockfile-reader"
import { Effect, Layer } from "effect"
import { readMavenNetwork } from "../settings/maven-network.ts"
import type { Settings } from "../settings/settings.ts"

/** A server cannot know which of a client's names are private, so it asks Maven Central only if that is its upstream. */
export const uploadsLayer = ({ environment, dataDir, offline }: Settings) =>
  Layer.unwrap(
    Effect.map(readMavenNetwork(environment, dataDir), (network) =>
      lockfileReaderLayer(network.upstream && { ...network, offline }),
    ),
  )
