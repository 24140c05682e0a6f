import { Context, Effect } from "effect"
import type { Inventory } from "../../inventory/inventory.ts"
import type { BadUpstream, NotFound } from "../../kernel/errors.ts"
import { conventions, normaliseName, type PackageRef } from "../../packages/ecosystem.ts"
import { sameVersion } from "../../packages/versions/version.ts"
import { isProxied } from "../proxy/ecosystems.ts"
import { type Located, PackageIndexes, type ProxiedPackage } from "../proxy/package-index.ts"
import type { IndexesFor } from "./homes.ts"
import { installerHabits } from "./installer-habits.ts"

/**
 * A tool takes a locked package from its cache by the hash, and from the network by the address. So the name and
 * version that were judged say what is installed only if those two are the registry's for that release.
 */

export interface LockedDownload extends PackageRef {
  /** The lockfile. */
  readonly file: string
  readonly address?: string | undefined
  readonly integrity?: string | undefined
}

export interface LockedInventory extends Inventory {
  readonly downloads: ReadonlyArray<LockedDownload>
}

export class DownloadVerifier extends Context.Service<
  DownloadVerifier,
  {
    /** Whether every digest in `integrity` is that of the registry's file. */
    matches(
      key: ProxiedPackage,
      file: Located,
      integrity: string,
    ): Effect.Effect<boolean, BadUpstream | NotFound, PackageIndexes>
    isPublicRegistry(origin: string): boolean
  }
>()("glacis/firewall/DownloadVerifier") {}

export interface Discrepancy {
  /** Otherwise the registry could not confirm the entry. */
  readonly differs: boolean
  readonly reason: string
}

const unlisted: Discrepancy = { differs: false, reason: "the registry does not list it" }

const compare = Effect.fnUntraced(function* (key: ProxiedPackage, { version, address, integrity }: LockedDownload) {
  const packageIndexes = yield* PackageIndexes
  const verifier = yield* DownloadVerifier
  const { severalFilesPerRelease, redirectsPublicAddresses } = installerHabits[key.ecosystem]
  const index = yield* packageIndexes.open(key)
  const { pathname = "", origin } = URL.parse(address ?? "") ?? {}
  const ofRelease = index.files.filter((releaseFile) =>
    sameVersion(conventions[key.ecosystem].versions, releaseFile.version, version),
  )
  const releaseFile = severalFilesPerRelease
    ? ofRelease.find(({ file }) => [file, encodeURIComponent(file)].some((name) => pathname.endsWith(`/${name}`)))
    : (ofRelease.find((each) => each.version === version) ?? ofRelease[0])
  const file = releaseFile && index.locate(releaseFile.file)
  if (file === undefined) return unlisted
  if (integrity?.trim()) {
    const matches = yield* verifier.matches(key, file, integrity)
    return matches ? undefined : { differs: true, reason: "its integrity differs from the registry's" }
  }
  const isRegistrys =
    origin === new URL(file.url).origin ||
    (redirectsPublicAddresses && origin !== undefined && verifier.isPublicRegistry(origin))
  return isRegistrys ? undefined : { differs: false, reason: `it has no hash, and ${origin} is not its registry` }
})

/** The first registry that lists the file decides. */
const compareAt = Effect.fnUntraced(function* (
  candidates: ReturnType<IndexesFor>,
  key: ProxiedPackage,
  entry: LockedDownload,
) {
  for (const indexes of candidates) {
    const found = yield* compare(key, entry).pipe(
      Effect.catchTag("NotFound", () => Effect.succeed(unlisted)),
      Effect.catch(({ detail }) => Effect.succeed({ differs: false, reason: detail })),
      Effect.provideService(PackageIndexes, indexes),
    )
    if (found !== unlisted) return found
  }
  return unlisted
})

export const findDiscrepancies = (
  downloads: ReadonlyArray<LockedDownload>,
  indexesFor: IndexesFor,
): Effect.Effect<ReadonlyArray<Discrepancy>, never, DownloadVerifier> => {
  const check = Effect.fnUntraced(function* (entry: LockedDownload) {
    const { ecosystem, name, version, file, address, integrity } = entry
    if (!isProxied(ecosystem)) return []
    // Without an address, a tool that has several files to choose from takes one of the index's by its hash.
    if (!address && (installerHabits[ecosystem].severalFilesPerRelease || !integrity)) return []
    const key: ProxiedPackage = { ecosystem, name: normaliseName(ecosystem, name) }
    const found = yield* compareAt(indexesFor(key), key, entry)
    return found === undefined ? [] : [{ ...found, reason: `${name}@${version} in ${file}: ${found.reason}` }]
  })
  return Effect.map(Effect.forEach(downloads, check, { concurrency: 16 }), (found) => found.flat())
}
