import { maybe, maybeList } from "@glacis/domain/lenient"
import { conventions } from "@glacis/domain/packages/ecosystem"
import type { Listing, Release } from "@glacis/domain/packages/registry"
import { sameVersion } from "@glacis/domain/packages/versions/version"
import { maxSatisfying, valid } from "@renovatebot/pep440"
import { Array as Arrays, Effect, Schema } from "effect"
import { getDocument, Loose, type RegistryClient, textOf, timeOf } from "./registry-client.ts"

const Info = Schema.Struct({
  version: maybe(Schema.String),
  license: Loose,
  license_expression: Loose,
  classifiers: maybeList(Schema.String),
  project_urls: maybe(Schema.Record(Schema.String, Schema.Unknown)),
})

const File = Schema.Struct({
  filename: maybe(Schema.String),
  upload_time_iso_8601: Loose,
  upload_time: Loose,
  "upload-time": Loose,
  yanked: Loose,
  yanked_reason: Loose,
})
type File = typeof File.Type

const Project = Schema.Struct({
  info: Info,
  releases: Schema.Record(Schema.String, Schema.Array(File)),
  ownership: maybe(Schema.Struct({ roles: maybeList(Schema.Unknown) })),
})

const SimplePage = Schema.Struct({ files: Schema.Array(File) })

/** The `license` field often holds a whole licence text, so the classifiers come before it. */
const licenseOf = ({ license_expression, classifiers, license }: typeof Info.Type): string => {
  const classified = classifiers?.flatMap(
    (line) => /^License ::(?:.*::)? (?!OSI Approved$)([^:]+)$/.exec(line)?.[1] ?? [],
  )
  return textOf(license_expression) ?? textOf(classified?.join(", ")) ?? textOf(license) ?? ""
}

const earliest = (times: ReadonlyArray<number | undefined>): number | undefined =>
  times.flatMap((time) => time ?? []).sort((a, b) => a - b)[0]

const toRelease = (version: string, files: Arrays.NonEmptyReadonlyArray<File>): Release => ({
  version,
  publishedAt: earliest(
    files.map((file) => timeOf(file.upload_time_iso_8601 ?? file["upload-time"] ?? file.upload_time)),
  ),
  // Without a wheel, pip builds the source, which runs its code.
  hasInstallScript: !files.some(({ filename }) => filename?.endsWith(".whl")),
  deprecated: files.every(({ yanked }) => yanked)
    ? (textOf(files[0].yanked_reason) ?? textOf(files[0].yanked) ?? "yanked")
    : undefined,
})

const toListing = (filesByVersion: Readonly<Record<string, ReadonlyArray<File>>>): Listing => {
  const releases = Object.entries(filesByVersion).flatMap(([version, files]) =>
    version !== "" && Arrays.isReadonlyArrayNonEmpty(files) ? [toRelease(version, files)] : [],
  )
  const offered = releases.flatMap(({ version, deprecated }) => (!deprecated && valid(version) ? [version] : []))
  const latestStable = maxSatisfying(offered, ">=0", { prereleases: false }) ?? undefined
  return { releases, tags: {}, latestStable, createdAt: earliest(releases.map(({ publishedAt }) => publishedAt)) }
}

export const versionOfFile = ({ filename }: File): string =>
  (filename?.endsWith(".whl") ? filename.split("-")[1] : /-([^-]+)\.(tar\.\w+|zip)$/.exec(filename ?? "")?.[1]) ?? ""

/** Many mirrors serve the simple index alone, which tells no licence. */
const fromSimpleIndex = (root: string, name: string) =>
  Effect.map(
    getDocument(`${root}/simple/${name}/`, SimplePage, "application/vnd.pypi.simple.v1+json"),
    (page) => page && toListing(Arrays.groupBy(page.files, versionOfFile)),
  )

export const pypiRegistry: RegistryClient = {
  names: /^[a-z0-9][a-z0-9-]{0,213}$/,
  fetch: Effect.fnUntraced(function* (upstream, name, versions) {
    const root = upstream.replace(/\/simple$/, "")
    const project = yield* getDocument(`${root}/pypi/${name}/json`, Project)
    if (project === null) return yield* fromSimpleIndex(root, name)
    const { info, ownership } = project

    // The project's document describes its newest release, and licences do change.
    const withLicense = Effect.fnUntraced(function* (release: Release) {
      const { version } = release
      if (version === info.version) return { ...release, license: licenseOf(info) }
      if (!versions.some((wanted) => sameVersion(conventions.PyPI.versions, wanted, version))) {
        return { ...release, licenseOnRequest: true as const }
      }
      const url = `${root}/pypi/${name}/${encodeURIComponent(version)}/json`
      const own = yield* getDocument(url, Schema.Struct({ info: Info }))
      return { ...release, license: licenseOf(own?.info ?? info) }
    })

    const listing = toListing(project.releases)
    const source = Object.entries(info.project_urls ?? {}).find(([label]) => /source|repository|github/i.test(label))
    return {
      ...listing,
      releases: yield* Effect.forEach(listing.releases, withLicense),
      maintainers: ownership?.roles?.length || undefined,
      repository: textOf(source?.[1]),
    }
  }),
}
