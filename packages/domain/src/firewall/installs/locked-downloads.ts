import { createHash } from "node:crypto"
import type { TalliedInventory } from "@glacis/adapters-formats/inventory/tally"
import { isPublicRegistry } from "@glacis/adapters-upstream/packages/homes"
import type { Mount } from "@glacis/library/firewall/local-proxy"
import { Effect, Stream } from "effect"
import { BadUpstream } from "../../kernel/errors.ts"
import { conventions, normaliseName } from "../../packages/ecosystem.ts"
import { sameVersion } from "../../packages/versions/version.ts"
import { type Located, PackageIndexes, type ProxiedPackage } from "../proxy/package-index.ts"
import type { MountsFor } from "./homes.ts"

/**
 * A tool takes a locked package from its cache by the hash, and from the network by the address. So the name and
 * version that were judged say what is installed only if those two are the registry's for that release.
 */

type LockedDownload = TalliedInventory["downloads"][number]

export interface Discrepancy {
  /** Otherwise the registry could not confirm the entry. */
  readonly differs: boolean
  readonly reason: string
}

interface Digest {
  readonly algorithm: string
  readonly hex: string
}

/** Lockfiles and registries write a digest in base64 or in hex, after a dash or a colon. */
const digestsIn = (text = ""): ReadonlyArray<Digest> =>
  text
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => {
      const [, name = "sha1", value = ""] = /^(?:(sha\d+|md5)[-:=])?([^?]*)/i.exec(word) ?? []
      const isHex = /^([\da-f]{32}|[\da-f]{40}|[\da-f]{64}|[\da-f]{96}|[\da-f]{128})$/i.test(value)
      return { algorithm: name.toLowerCase(), hex: Buffer.from(value, isHex ? "hex" : "base64").toString("hex") }
    })

const knownAlgorithm = /^(sha(1|256|384|512)|md5)$/

/** Old releases are listed with SHA-1 alone, while the lockfile has the stronger hash that the tool worked out. */
const digestOf = Effect.fnUntraced(function* (key: ProxiedPackage, file: Located, algorithm: string) {
  const listed = digestsIn(file.integrity).find((digest) => digest.algorithm === algorithm)
  if (listed !== undefined || !knownAlgorithm.test(algorithm)) return listed?.hex
  const packageIndexes = yield* PackageIndexes
  const { body } = yield* packageIndexes.download(key, file.url)
  const hash = createHash(algorithm)
  yield* Stream.runForEach(
    Stream.fromAsyncIterable(body, (error) => new BadUpstream({ detail: `its download broke off: ${error}` })),
    (chunk) => Effect.sync(() => hash.update(chunk)),
  )
  return hash.digest("hex")
}, Effect.scoped)

const unlisted: Discrepancy = { differs: false, reason: "the registry does not list it" }

const compare = Effect.fnUntraced(function* (key: ProxiedPackage, { version, address, integrity }: LockedDownload) {
  const packageIndexes = yield* PackageIndexes
  const index = yield* packageIndexes.open(key)
  const { pathname = "", origin } = URL.parse(address ?? "") ?? {}
  const ofRelease = index.offers.filter((releaseFile) =>
    sameVersion(conventions[key.ecosystem].versions, releaseFile.version, version),
  )
  const releaseFile =
    key.ecosystem === "npm"
      ? (ofRelease.find((each) => each.version === version) ?? ofRelease[0])
      : ofRelease.find(({ file }) => [file, encodeURIComponent(file)].some((name) => pathname.endsWith(`/${name}`)))
  const file = releaseFile && index.locate(releaseFile.file)
  if (file === undefined) return unlisted
  const digests = digestsIn(integrity)
  if (digests.length === 0) {
    const isRegistrys =
      origin === new URL(file.url).origin ||
      (key.ecosystem === "npm" && origin !== undefined && isPublicRegistry(origin))
    return isRegistrys ? undefined : { differs: false, reason: `it has no hash, and ${origin} is not its registry` }
  }
  for (const { algorithm, hex } of digests) {
    if ((yield* digestOf(key, file, algorithm)) !== hex)
      return { differs: true, reason: "its integrity differs from the registry's" }
  }
  return undefined
})

/** The first registry that lists the file decides. */
const compareAt = Effect.fnUntraced(function* (
  mounts: ReadonlyArray<Mount>,
  key: ProxiedPackage,
  entry: LockedDownload,
) {
  for (const { services } of mounts) {
    const found = yield* compare(key, entry).pipe(
      Effect.catchTag("NotFound", () => Effect.succeed(unlisted)),
      Effect.catch(({ detail }) => Effect.succeed({ differs: false, reason: detail })),
      Effect.provideContext(services),
    )
    if (found !== unlisted) return found
  }
  return unlisted
})

export const findDiscrepancies = (
  downloads: ReadonlyArray<LockedDownload>,
  mountsFor: MountsFor,
): Effect.Effect<ReadonlyArray<Discrepancy>> => {
  const check = Effect.fnUntraced(function* (entry: LockedDownload) {
    const { ecosystem, name, version, file, address, integrity } = entry
    if (ecosystem !== "npm" && ecosystem !== "PyPI") return []
    // Without an address, a Python tool only chooses among the index's files by their hashes.
    if (!address && (ecosystem === "PyPI" || !integrity)) return []
    const key: ProxiedPackage = { ecosystem, name: normaliseName(ecosystem, name) }
    const found = yield* compareAt(mountsFor(key), key, entry)
    return found === undefined ? [] : [{ ...found, reason: `${name}@${version} in ${file}: ${found.reason}` }]
  })
  return Effect.map(Effect.forEach(downloads, check, { concurrency: 16 }), (found) => found.flat())
}
