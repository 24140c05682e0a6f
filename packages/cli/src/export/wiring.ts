import { createHmac } from "node:crypto"
import { ManifestSigner } from "@glacis/domain/export/manifest"
import { Effect, Layer } from "effect"
import type { Environment } from "../wiring/environment.ts"
import { setting } from "../wiring/settings.ts"

const signerSetting = setting("at least 32 characters", (secret) =>
  secret.length < 32 ? undefined : (text: string): string => createHmac("sha256", secret).update(text).digest("hex"),
)

export const signerLayer = (environment: Environment) =>
  Layer.unwrap(
    Effect.map(signerSetting(environment, "GLACIS_EXPORT_SECRET"), (sign) => Layer.succeed(ManifestSigner, sign)),
  )
