import type { Located, Pin } from "@glacis/domain/firewall/proxy/package-index"
import { bestFirst } from "@glacis/domain/firewall/proxy/select"
import type { Release } from "@glacis/domain/packages/registry/registry"
import { maxVersionLength } from "@glacis/domain/packages/versions/version"
import { Predicate } from "effect"
import { toListing, toRelease } from "../../packages/npm.registry.ts"
import { type Fields, fieldsOf, textOf } from "../../packages/registry-fields.ts"
import { type Dialect, resolveLink } from "./dialect.ts"
import { partsOf } from "./packument-parts.ts"
import { frameRows, releaseRow, renderPackument } from "./packument-rows.ts"
import type { Page, Row } from "./rows.ts"

/** The name that clients expect. pnpm and Yarn leave the address of such a tarball out of their lockfiles. */
const tarballStem = (name: string): string => `${name.replace(/^@.*\//, "")}-`

export const versionOfTarball = (name: string, file: string): string | undefined =>
  file.startsWith(tarballStem(name)) ? /^(.+)\.tgz$/.exec(file.slice(tarballStem(name).length))?.[1] : undefined

/** Undefined for a version that cannot be judged or served, which is then left out of listings. */
const tarballOf = ({ name, url }: Page, version: string, manifest: Fields) => {
  const link = resolveLink(fieldsOf(manifest.dist).tarball, url)
  const usable = link !== undefined && /^[\w.+-]+$/.test(version) && version.length <= maxVersionLength
  return usable ? { url: link.href, file: `${tarballStem(name)}${version}.tgz` } : undefined
}

const integrityOf = ({ dist }: Fields): string | undefined => {
  const [integrity, shasum] = [textOf(fieldsOf(dist).integrity), textOf(fieldsOf(dist).shasum)]
  return integrity ?? (shasum && `sha1-${Buffer.from(shasum, "hex").toString("base64")}`)
}

const mostDependencies = 100

/** Aliases, paths and addresses name nothing that the registry has under that name. */
const dependenciesOf = ({ dependencies, optionalDependencies }: Fields): ReadonlyArray<Pin> => {
  const optional = fieldsOf(optionalDependencies)
  return Object.entries({ ...fieldsOf(dependencies), ...optional })
    .flatMap(([name, version]) =>
      typeof version === "string" && !/[:/]/.test(version) ? { name, version, optional: name in optional } : [],
    )
    .slice(0, mostDependencies)
}

const isExact = ({ version }: Pin): boolean => /^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/.test(version)

/** Dependencies are most of a packument, so they are kept only for the releases that a range is likely to get. */
const keptManifests = 200

type Kept = { readonly version: string; readonly manifest: Fields }

const read: Dialect["read"] = async function* (page) {
  const releases = new Map<string, Release>()
  const tarballs = new Map<string, Omit<Located, "releaseFile"> & { readonly file: string }>()
  let [packument, kept, hasVersions]: [Fields, Array<Kept>, boolean] = [{}, [], false]
  for await (const { versions, ...rest } of partsOf(page)) {
    packument = { ...packument, ...rest }
    hasVersions ||= Predicate.isObject(versions)
    const rows: Array<Row> = []
    for (const [version, value] of Object.entries(fieldsOf(versions))) {
      const manifest = fieldsOf(value)
      const tarball = tarballOf(page, version, manifest)
      releases.set(version, toRelease(version, manifest))
      if (tarball !== undefined) {
        tarballs.set(version, { ...tarball, integrity: integrityOf(manifest) })
        rows.push(releaseRow(version, tarball.file, manifest))
      }
      if (kept.push({ version, manifest }) > 2 * keptManifests) kept = bestFirst("npm", kept).slice(0, keptManifests)
    }
    yield rows
  }
  if (!hasVersions && !Predicate.isObject(packument.time)) throw new Error("no packument")
  // A mirror that ignores letter case must not hand over one package under the verdict of another.
  if (releases.size === 0 || (packument.name ?? page.name) !== page.name) return null
  yield frameRows(packument, (version) => releases.has(version) && !tarballs.has(version))

  const listing = toListing([...releases.values()], packument)
  const files = listing.releases.flatMap(
    ({ version, publishedAt, license, hasInstallScript, deprecated }): Array<Located> => {
      const tarball = tarballs.get(version)
      if (tarball === undefined) return []
      const { file, url, integrity } = tarball
      const releaseFile = { file, version, published_at: publishedAt, license, has_install_script: hasInstallScript }
      return [
        { url, integrity, releaseFile: deprecated === undefined ? releaseFile : { ...releaseFile, deprecated: true } },
      ]
    },
  )
  const latest = kept.find(({ version }) => version === listing.tags.latest)
  return {
    files,
    listing,
    needs: dependenciesOf(latest?.manifest ?? {}).map(({ name }) => name),
    pins: new Map(kept.map(({ version, manifest }) => [version, dependenciesOf(manifest).filter(isExact)])),
  }
}

export const npmDialect: Dialect = { read, render: renderPackument }
