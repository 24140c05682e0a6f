import type { Listing, Release } from "@glacis/domain/packages/registry/registry"
import { maxSatisfying, valid } from "@renovatebot/pep440"
import { Array as Arrays, Predicate } from "effect"
import type { SimpleFile } from "../firewall/proxy/simple-html.ts"
import { earliest, fieldsOf, textOf, timeOf } from "./registry-fields.ts"

/** Only such names become part of a URL. */
export const pypiNames = /^[a-z0-9][a-z0-9-]{0,213}$/

interface VersionedFile {
  readonly version: string
  readonly file: SimpleFile
}

const toRelease = (same: Arrays.NonEmptyReadonlyArray<VersionedFile>): Release => {
  const files = Arrays.map(same, ({ file }) => file)
  return {
    version: same[0].version,
    publishedAt: earliest(files.map((file) => timeOf(file["upload-time"]))),
    licenseOnRequest: true,
    // Without a wheel, pip builds the source, which runs its code.
    hasInstallScript: !files.some(({ filename }) => filename.endsWith(".whl")),
    deprecated: files.every(({ yanked }) => yanked) ? (textOf(files[0].yanked) ?? "yanked") : undefined,
  }
}

export const toListing = (files: ReadonlyArray<VersionedFile>): Listing => {
  const releases = Object.values(Arrays.groupBy(files, ({ version }) => ` ${version}`)).map(toRelease)
  const offered = releases.flatMap(({ version, deprecated }) => (!deprecated && valid(version) ? [version] : []))
  const latestStable = maxSatisfying(offered, ">=0", { prereleases: false }) ?? undefined
  return { releases, tags: {}, latestStable, createdAt: earliest(releases.map(({ publishedAt }) => publishedAt)) }
}

/** The `license` field often holds a whole licence text, so the classifiers come before it. */
const licenseOf = (info: unknown): string => {
  const { license_expression, classifiers, license } = fieldsOf(info)
  const classified = [classifiers]
    .flat()
    .filter(Predicate.isString)
    .flatMap((line) => /^License ::(?:.*::)? (?!OSI Approved$)([^:]+)$/.exec(line)?.[1] ?? [])
  return textOf(license_expression) ?? textOf(classified.join(", ")) ?? textOf(license) ?? ""
}

/** What PyPI's document on one release adds to the simple index. */
export const readReleaseDetails = (document: unknown) => {
  const { info, ownership } = fieldsOf(document)
  if (!Predicate.isObject(info)) return undefined
  const { roles } = fieldsOf(ownership)
  const source = Object.entries(fieldsOf(info.project_urls)).find(([label]) => /source|repository|github/i.test(label))
  return {
    license: licenseOf(info),
    maintainers: (Array.isArray(roles) && roles.length) || undefined,
    repository: textOf(source?.[1]),
  }
}
