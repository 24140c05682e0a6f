import { discardIndex } from "@glacis/adapters-index/files/manifest"
import { type LookupIndex, openIndex } from "@glacis/adapters-index/files/open-index"
import { reading } from "@glacis/adapters-index/policy/lookups"
import type { Unavailable } from "@glacis/domain/kernel/errors"
import { compareText } from "@glacis/domain/kernel/text"
import type { PackageAdvisory } from "@glacis/domain/packages/advisories/advisory"
import { AdvisoryLookup, type LookupKey } from "@glacis/domain/packages/advisories/advisory-lookup"
import { compileDossier } from "@glacis/domain/packages/advisories/assess"
import { type CveSignalInputs, signalsOf } from "@glacis/domain/packages/advisories/cve-signals"
import { packageKey } from "@glacis/domain/policy/lookup-index/records"
import { type Coverage, staleAfterDaysOf } from "@glacis/domain/sync/coverage"
import { CoverageLookup } from "@glacis/domain/sync/coverage-lookup"
import { Context, Effect } from "effect"
import type { Settings } from "../settings/settings.ts"
import { version } from "../version.ts"
import { type ArchiveStamp, archivedSources, archiveIndexOf } from "./first-archives.ts"

export type FindSignals = (
  cveIds: ReadonlyArray<string>,
) => Effect.Effect<ReadonlyMap<string, CveSignalInputs>, Unavailable>

const matchingOf = ({ id, versions, ranges, malware }: PackageAdvisory): string =>
  JSON.stringify([id, versions, ranges, malware])

/** Either copy of a record may be the later one, so where they would match differently both count. */
const united = (stored: ReadonlyArray<PackageAdvisory>, archived: ReadonlyArray<PackageAdvisory>) => {
  const byMatching = new Map([...archived, ...stored].map((advisory) => [matchingOf(advisory), advisory]))
  return [...byMatching.values()].sort((a, b) => compareText(a.id, b.id))
}

/**
 * The lookups in scope, together with the indexes of first archives, each for as long as its source is not loaded.
 * `reopen` takes in those that were written since.
 */
export const withFirstArchives = Effect.fnUntraced(function* (
  { dataDir, staleAfterDays }: Settings,
  findSignals: FindSignals,
) {
  const [advisoryLookup, coverageLookup] = [yield* AdvisoryLookup, yield* CoverageLookup]
  const archives = new Map<string, LookupIndex<ArchiveStamp>>()
  const close = (): void => {
    for (const archive of archives.values()) archive.close()
    archives.clear()
  }
  const reopen = reading(() => {
    close()
    for (const source of archivedSources(dataDir)) {
      const archive = openIndex<ArchiveStamp>(archiveIndexOf(dataDir, source))
      if (archive?.stamp.release === version) archives.set(source, archive)
      else archive?.close()
    }
  })
  yield* Effect.acquireRelease(reopen, () => Effect.sync(close))

  const standingIn = ({ syncedAt }: Coverage) => [...archives].filter(([source]) => !syncedAt.has(source))
  const standing = Effect.map(coverageLookup.coverage, standingIn)

  const coverage = Effect.map(coverageLookup.coverage, (loaded): Coverage => {
    const [syncedAt, ageing] = [new Map(loaded.syncedAt), new Map(loaded.ageing)]
    for (const [source, { stamp }] of standingIn(loaded)) {
      syncedAt.set(source, stamp.fetchedAt)
      ageing.set(source, { limitDays: staleAfterDaysOf(source, false, staleAfterDays), dataDate: 0 })
    }
    return { ...loaded, syncedAt, ageing }
  })

  const recordsIn = ([source, archive]: readonly [string, LookupIndex], key: LookupKey) => {
    try {
      return archive.get("packages", packageKey(key)) ?? []
    } catch (damage) {
      discardIndex(archiveIndexOf(dataDir, source))
      throw damage
    }
  }

  const dossiers = Effect.fnUntraced(function* (keys: ReadonlyArray<LookupKey>) {
    // Asked first: a source that is loaded by the next step has then only more records, and not fewer.
    const inUse = yield* standing
    const stored = yield* advisoryLookup.dossiers(keys)
    if (inUse.length === 0) return stored
    const archived = yield* reading(() => keys.map((key) => inUse.flatMap((archive) => recordsIn(archive, key))))
    const ids = new Set(archived.flat().flatMap(({ id, aliases }) => [id, ...aliases]))
    const found = yield* findSignals([...ids].filter((id) => id.startsWith("CVE-")))
    return keys.map(({ ecosystem }, place) => {
      const [dossier, more = []] = [stored[place], archived[place]]
      if (ecosystem === undefined || more.length === 0) return dossier
      const signals = new Map(dossier?.signals)
      for (const id of more.flatMap((advisory) => [advisory.id, ...advisory.aliases])) {
        const inputs = found.get(id)
        if (inputs !== undefined) signals.set(id, signalsOf(inputs))
      }
      return compileDossier(ecosystem, united(dossier?.advisories ?? [], more), signals)
    })
  })

  const isEmpty = Effect.flatMap(standing, (inUse) =>
    inUse.length > 0 ? Effect.succeed(false) : advisoryLookup.isEmpty,
  )
  return {
    lookups: Context.make(AdvisoryLookup, { dossiers, isEmpty }).pipe(Context.add(CoverageLookup, { coverage })),
    reopen,
  }
})
