import { createHmac } from "node:crypto"
import type { Environment } from "@glacis/domain/kernel/environment"
import { ManifestSigner } from "@glacis/domain/surfaces/export/manifest"
import { Effect, Layer } from "effect"
import { setting } from "../settings/settings.ts"

const signerSetting = setting("at least 32 characters", (secret) =>
  secret.length < 32 ? undefined : (text: string): string => createHmac("sha256", secret).update(text).digest("hex"),
)

export const signerLayer = (environment: Environment) =>
  Layer.unwrap(
    Effect.map(signerSetting(environment, "GLACIS_EXPORT_SECRET"), (sign) => Layer.succeed(ManifestSigner, sign)),
  )
