import { createHash } from "node:crypto"
import { isProxiedPackage } from "@glacis/domain/firewall/proxy/ecosystems"
import { type Located, PackageIndexes, type ProxiedPackage } from "@glacis/domain/firewall/proxy/package-index"
import type { ReleaseKey } from "@glacis/domain/intel/malware/verdict-store"
import { findRelease } from "@glacis/domain/packages/registry/listing"
import { Registries } from "@glacis/domain/packages/registry/registry"
import { JobFailed } from "@glacis/domain/research/job"
import { type Archive, ReleaseArchives } from "@glacis/domain/research/scan-package"
import { Effect, Layer } from "effect"
import { registryProtocols } from "../packages/protocols.ts"
import { readCapped } from "../web/read-body.ts"
import { describeUrl, webFailure } from "../web/web.ts"

const maxArchiveBytes = 64 * 2 ** 20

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
  const format = registryProtocols[key.ecosystem].archiveFormat(file)
  return { format, packing: file.endsWith("gz") ? "tar.gz" : "zip", bytes } satisfies Archive
}, Effect.scoped)

const fetch = Effect.fnUntraced(function* (release: ReleaseKey) {
  const missing = new JobFailed({ detail: `The registry has no ${release.name} ${release.version}` })
  if (!isProxiedPackage(release)) return yield* missing
  const registries = yield* Registries
  const packageIndexes = yield* PackageIndexes
  const isPrivate = registries.isPrivate(release)
  const index = yield* Effect.catchTag(packageIndexes.open(release), "NotFound", (error) =>
    Effect.fail(isPrivate ? error : missing),
  )
  const version = findRelease(release.ecosystem, index.listing, release.version)?.version
  const own = index.files.flatMap(
    (releaseFile) => (releaseFile.version === version && index.locate(releaseFile.file)) || [],
  )
  const files = registryProtocols[release.ecosystem].filesToInspect(own)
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
