import { Array as Arrays, Effect } from "effect"
import { ask, type Enforcement } from "./enforcement.ts"
import { type Located, type PackageIndex, PackageIndexes, type ProxiedPackage } from "./package-index.ts"
import { bestFirst } from "./select.ts"
import type { FileVerdict, PackageVerdicts, ReleaseFile } from "./verdicts.ts"

/** A file without a date is asked for its Last-Modified, which may prove it old enough. */
export const withProofOfAge = Effect.fnUntraced(function* (key: ProxiedPackage, located: Located) {
  const { releaseFile } = located
  if (releaseFile.published_at !== undefined) return releaseFile
  const packageIndexes = yield* PackageIndexes
  const proved: ReleaseFile = { ...releaseFile, existed_at: yield* packageIndexes.lastModified(key, located) }
  return proved
})

const lacksFact = ({ gap }: FileVerdict): boolean => gap?.code === "unknown_fact"

/** A listing may have thousands of files, and a range takes one of the first few. */
const versionsProved = 8

/**
 * Looks for proof of the best versions' age. Where the host gives it, the other versions are left to their downloads,
 * which look for their own. Where it gives none, all stay out.
 */
export const withAgesProved = Effect.fnUntraced(function* <R>(
  enforcement: Enforcement<R>,
  key: ProxiedPackage,
  index: PackageIndex,
  verdicts: PackageVerdicts,
) {
  const held = verdicts.rulings.filter(lacksFact).flatMap(({ file }) => index.locate(file) ?? [])
  const undated = held.filter(({ releaseFile }) => releaseFile.published_at === undefined)
  if (undated.length === 0) return verdicts
  const byVersion = new Map(
    undated.map((located) => [located.releaseFile.version, { ...located, ...located.releaseFile }]),
  )
  const best = bestFirst(key.ecosystem, [...byVersion.values()]).slice(0, versionsProved)
  const proved = yield* Effect.forEach(best, (located) => withProofOfAge(key, located), { concurrency: "unbounded" })
  if (proved.every(({ existed_at }) => existed_at === undefined)) return verdicts
  const { rulings } = yield* ask(enforcement, "screen", key, proved)
  if (rulings.filter(lacksFact).length === proved.length) return verdicts
  const stillOut = new Set(rulings.map(({ version }) => version))
  const files = new Set(Arrays.map(undated, ({ releaseFile }) => releaseFile.file))
  const stands = (verdict: FileVerdict): boolean => !files.has(verdict.file) || stillOut.has(verdict.version)
  return { ...verdicts, rulings: verdicts.rulings.filter(stands) }
})
