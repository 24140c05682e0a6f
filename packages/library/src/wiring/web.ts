import { webLayer } from "@glacis/adapters-upstream/web/web"
import type { Settings } from "../settings/settings.ts"
import { version } from "../version.ts"

export const webOf = ({ offline, namedUrls, registries, research }: Settings) =>
  webLayer({
    offline,
    namedUrls: [...namedUrls, ...registries.named, ...research.named],
    userAgent: `glacis/${version}`,
  })
