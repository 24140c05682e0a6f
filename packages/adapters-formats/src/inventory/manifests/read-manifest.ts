import { decodeText } from "@glacis/domain/kernel/decode-text"
import { Result } from "effect"
import { describeCause, excessOf, maxLockfileEntries, opensAsJson } from "../lockfile-limits.ts"
import type { Manifest, ManifestKind } from "./manifest.ts"

/** A larger file can only be an SBOM or a lockfile, so it is assumed to declare dependencies. */
const maxManifestBytes = 4 * 2 ** 20

export interface ManifestFile extends Manifest {
  readonly path: string
  readonly kind: ManifestKind
  /** Why it is not known what the file declares. */
  readonly fault?: string
}

export const readManifest = (path: string, bytes: Uint8Array, kind: ManifestKind): ManifestFile => {
  const unknown = { path, kind, dependencies: [], hasUnnamed: true }
  if (bytes.length > maxManifestBytes)
    return kind.isUnknownFormat ? unknown : { ...unknown, fault: `is larger than ${maxManifestBytes / 2 ** 20} MiB` }
  const text = decodeText(bytes).replace(/\r\n?/g, "\n")
  if (text.trim() === "") return { path, kind, dependencies: [] }
  const excess = opensAsJson(text) ? excessOf(text, maxLockfileEntries, undefined) : undefined
  if (excess !== undefined) return { ...unknown, fault: describeCause(excess) }
  const manifest = Result.try(() => kind.read(text))
  if (Result.isSuccess(manifest)) return { ...manifest.success, path, kind }
  const message = manifest.failure instanceof Error ? manifest.failure.message : String(manifest.failure)
  return { ...unknown, fault: `cannot be parsed (${message.split("\n")[0]?.slice(0, 200)})` }
}
