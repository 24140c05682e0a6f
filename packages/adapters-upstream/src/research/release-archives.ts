import { createHash } from "node:crypto"
import { maybe } from "@glacis/domain/lenient"
import { conventions } from "@glacis/domain/packages/ecosystem"
import { Registries } from "@glacis/domain/packages/registry"
import { sameVersion } from "@glacis/domain/packages/versions/version"
import { JobFailed } from "@glacis/domain/research/job"
import { type Archive, ReleaseArchives } from "@glacis/domain/research/scan-package"
import type { Release } from "@glacis/domain/research/verdict-store"
import { Effect, Layer, Schema } from "effect"
import { npmRegistry } from "../packages/npm.registry.ts"
import { pypiRegistry, versionOfFile } from "../packages/pypi.registry.ts"
import { getDocument } from "../packages/registry-client.ts"
import { readCapped } from "../web/read-body.ts"
import { describeUrl, Web, webFailure } from "../web/web.ts"

const maxArchiveBytes = 64 * 2 ** 20

interface Listed extends Omit<Archive, "bytes"> {
  readonly url: string
  /** As `algorithm-digest`, in base64 or hex. */
  readonly hash: string | undefined
}

const Text = maybe(Schema.String)
const Packument = Schema.Struct({ versions: Schema.Record(Schema.String, Schema.Unknown) })
const Manifest = Schema.Struct({ dist: Schema.Struct({ tarball: Schema.String, integrity: Text, shasum: Text }) })

const npmFiles = Effect.fnUntraced(function* (upstream: string, { name, version }: Release) {
  const page = `${upstream}/${name.replace("/", "%2f")}`
  const packument = yield* getDocument(page, Packument, "application/vnd.npm.install-v1+json, application/json")
  const manifest = new Map(Object.entries(packument?.versions ?? {})).get(version)
  if (!Schema.is(Manifest)(manifest) || !URL.canParse(manifest.dist.tarball, page)) return []
  const { tarball, integrity, shasum } = manifest.dist
  const hash = integrity?.split(" ")[0] ?? (shasum ? `sha1-${shasum}` : undefined)
  return [{ format: "npm", packing: "tar.gz", url: new URL(tarball, page).href, hash } satisfies Listed]
})

const SimplePage = Schema.Struct({
  files: Schema.Array(
    Schema.Struct({ filename: Schema.String, url: Schema.String, hashes: Schema.Struct({ sha256: Text }) }),
  ),
})

/** The source, whose set-up runs at install, and one wheel, which is what most installs take. */
const pypiFiles = Effect.fnUntraced(function* (upstream: string, { name, version }: Release) {
  const page = `${upstream.replace(/\/simple$/, "")}/simple/${name}/`
  const index = yield* getDocument(page, SimplePage, "application/vnd.pypi.simple.v1+json")
  const files =
    index?.files.filter(
      (file) => sameVersion(conventions.PyPI.versions, versionOfFile(file), version) && URL.canParse(file.url, page),
    ) ?? []
  const named = (pattern: RegExp) => files.find(({ filename }) => pattern.test(filename))
  return [named(/\.(tar\.gz|zip)$/), named(/-any\.whl$/) ?? named(/linux.*\.whl$/) ?? named(/\.whl$/)].flatMap(
    (file): ReadonlyArray<Listed> =>
      file === undefined
        ? []
        : [
            {
              format: file.filename.endsWith(".whl") ? "wheel" : "sdist",
              packing: file.filename.endsWith(".gz") ? "tar.gz" : "zip",
              url: new URL(file.url, page).href,
              hash: file.hashes.sha256 ? `sha256-${file.hashes.sha256}` : undefined,
            },
          ],
  )
})

const download = Effect.fnUntraced(function* ({ url, hash, format, packing }: Listed) {
  const failure = (cause: string) => new JobFailed({ detail: `${describeUrl(url)} ${cause}` })
  const [, algorithm, expected] = /^(sha(?:1|256|384|512))-(.+)$/.exec(hash ?? "") ?? []
  if (algorithm === undefined) return yield* failure("has no hash in the registry")
  const { statusCode, body } = yield* (yield* Web).get(url)
  if (statusCode !== 200) return yield* failure(`answered ${statusCode}`)
  const bytes = yield* Effect.tryPromise({
    try: () => readCapped(body, maxArchiveBytes),
    catch: (error) => webFailure(url, error),
  })
  const digest = createHash(algorithm).update(bytes).digest()
  if (expected !== digest.toString("base64") && expected !== digest.toString("hex"))
    return yield* failure("does not match the registry's hash")
  return { format, packing, bytes } satisfies Archive
}, Effect.scoped)

export interface ArchiveSettings {
  readonly upstreams: { readonly npm: string; readonly PyPI: string }
  /** The upstreams that the operator named. Only those may hear a private package's name. */
  readonly named: ReadonlyArray<string>
}

export const releaseArchivesLayer = ({ upstreams, named }: ArchiveSettings) =>
  Layer.effect(
    ReleaseArchives,
    Effect.gen(function* () {
      const [web, registries] = [yield* Web, yield* Registries]
      const fetch = Effect.fnUntraced(function* (release: Release) {
        const isNpm = release.ecosystem === "npm"
        const upstream = isNpm ? upstreams.npm : upstreams.PyPI
        if (registries.isPrivate(release) && !named.some((url) => url.startsWith(upstream))) {
          return yield* new JobFailed({
            detail: "A private package is fetched only from a registry that the operator named",
          })
        }
        const isName = (isNpm ? npmRegistry : pypiRegistry).names.test(release.name)
        const files: ReadonlyArray<Listed> = isName ? yield* (isNpm ? npmFiles : pypiFiles)(upstream, release) : []
        if (files.length === 0)
          return yield* new JobFailed({ detail: `The registry has no ${release.name} ${release.version}` })
        return yield* Effect.forEach(files, download)
      })
      return ReleaseArchives.of({
        fetch: (release) =>
          fetch(release).pipe(
            Effect.mapError(({ detail }) => new JobFailed({ detail })),
            Effect.provideService(Web, web),
          ),
      })
    }),
  )
