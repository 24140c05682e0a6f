import { createHash } from "node:crypto"
import { type Located, PackageIndexes, type ProxiedPackage } from "@glacis/domain/firewall/proxy/package-index"
import type { ReleaseKey } from "@glacis/domain/intel/malware/verdict-store"
import { findRelease } from "@glacis/domain/packages/registry/listing"
import { Registries } from "@glacis/domain/packages/registry/registry"
import { JobFailed } from "@glacis/domain/research/job"
import { type Archive, ReleaseArchives } from "@glacis/domain/research/scan-package"
import { Effect, Layer } from "effect"
import { hasRegistry } from "../packages/homes.ts"
import { readCapped } from "../web/read-body.ts"
import { describeUrl, webFailure } from "../web/web.ts"

const maxArchiveBytes = 64 * 2 ** 20

/**
 * The files to scan. For PyPI these are the source archive, whose set-up runs at install, and one wheel, which most
 * installs take.
 */
const worthReading = ({ ecosystem }: ProxiedPackage, files: ReadonlyArray<Located>): ReadonlyArray<Located> => {
  if (ecosystem === "npm") return files
  const named = (pattern: RegExp) => files.find(({ releaseFile }) => pattern.test(releaseFile.file))
  const wheel = named(/-any\.whl$/) ?? named(/linux.*\.whl$/) ?? named(/\.whl$/)
  return [named(/\.(tar\.gz|zip)$/), wheel].flatMap((file) => file ?? [])
}

const download = Effect.fnUntraced(function* (key: ProxiedPackage, { url, integrity, releaseFile: { file } }: Located) {
  const failure = (cause: string) => new JobFailed({ detail: `${describeUrl(url)} ${cause}` })
  const [, algorithm, expected] = /^(sha(?:1|256|384|512))-(\S+)/.exec(integrity ?? "") ?? []
  if (algorithm === undefined) return yield* failure("has no hash in the registry")
  const packageIndexes = yield* PackageIndexes
  const { body } = yield* packageIndexes.download(key, url)
  const bytes = yield* Effect.tryPromise({
    try: () => readCapped(body, maxArchiveBytes),
    catch: (error) => webFailure(url, error),
  })
  const digest = createHash(algorithm).update(bytes).digest()
  if (expected !== digest.toString("base64") && expected !== digest.toString("hex"))
    return yield* failure("does not match the registry's hash")
  const format = key.ecosystem === "npm" ? "npm" : file.endsWith(".whl") ? "wheel" : "sdist"
  return { format, packing: file.endsWith("gz") ? "tar.gz" : "zip", bytes } satisfies Archive
}, Effect.scoped)

const fetch = Effect.fnUntraced(function* (release: ReleaseKey) {
  const missing = new JobFailed({ detail: `The registry has no ${release.name} ${release.version}` })
  if (!hasRegistry(release)) return yield* missing
  const registries = yield* Registries
  const packageIndexes = yield* PackageIndexes
  const isPrivate = registries.isPrivate(release)
  const index = yield* Effect.catchTag(packageIndexes.open(release), "NotFound", (error) =>
    Effect.fail(isPrivate ? error : missing),
  )
  const version = findRelease(release.ecosystem, index.listing, release.version)?.version
  const own = index.offers.flatMap(
    (releaseFile) => (releaseFile.version === version && index.locate(releaseFile.file)) || [],
  )
  const files = worthReading(release, own)
  return files.length === 0 ? yield* missing : yield* Effect.forEach(files, (file) => download(release, file))
})

export const releaseArchivesLayer = Layer.effect(
  ReleaseArchives,
  Effect.map(Effect.context<PackageIndexes | Registries>(), (services) =>
    ReleaseArchives.of({
      fetch: (release) =>
        fetch(release).pipe(
          Effect.mapError(({ detail }) => new JobFailed({ detail })),
          Effect.provide(services),
        ),
    }),
  ),
)
