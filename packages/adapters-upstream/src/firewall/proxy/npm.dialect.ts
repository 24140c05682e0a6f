import type { Located, Pin, View } from "@glacis/domain/firewall/proxy/package-index"
import { bestFirst } from "@glacis/domain/firewall/proxy/select"
import type { Release } from "@glacis/domain/packages/registry"
import { maxVersionLength } from "@glacis/domain/packages/versions/version"
import { Predicate, Record as Records } from "effect"
import { runsOnInstall, toListing, toRelease } from "../../packages/npm.registry.ts"
import { type Fields, fieldsOf, textOf } from "../../packages/registry-fields.ts"
import { type Dialect, type Page, resolveLink } from "./dialect.ts"
import { partsOf } from "./packument-parts.ts"

/** The name that clients expect. pnpm and Yarn leave the address of such a tarball out of their lockfiles. */
const tarballStem = (name: string): string => `${name.replace(/^@.*\//, "")}-`

export const versionOfTarball = (name: string, file: string): string | undefined =>
  file.startsWith(tarballStem(name)) ? /^(.+)\.tgz$/.exec(file.slice(tarballStem(name).length))?.[1] : undefined

/** A version that cannot be judged and served has none, and is not listed to a client. */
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

const digest: Dialect["digest"] = async (page) => {
  const releases = new Map<string, Release>()
  const tarballs = new Map<string, Omit<Located, "offer"> & { readonly file: string }>()
  let [packument, kept, hasVersions]: [Fields, Array<Kept>, boolean] = [{}, [], false]
  for await (const { versions, ...rest } of partsOf(page)) {
    packument = { ...packument, ...rest }
    hasVersions ||= Predicate.isObject(versions)
    for (const [version, value] of Object.entries(fieldsOf(versions))) {
      const manifest = fieldsOf(value)
      const tarball = tarballOf(page, version, manifest)
      releases.set(version, toRelease(version, manifest))
      if (tarball !== undefined) tarballs.set(version, { ...tarball, integrity: integrityOf(manifest) })
      if (kept.push({ version, manifest }) > 2 * keptManifests) kept = bestFirst("npm", kept).slice(0, keptManifests)
    }
  }
  if (!hasVersions && !Predicate.isObject(packument.time)) throw new Error("no packument")
  // A mirror that ignores letter case must not hand over one package under the verdict of another.
  if (releases.size === 0 || (packument.name ?? page.name) !== page.name) return null

  const listing = toListing([...releases.values()], packument)
  const files = listing.releases.flatMap(
    ({ version, publishedAt, license, hasInstallScript, deprecated }): Array<Located> => {
      const tarball = tarballs.get(version)
      if (tarball === undefined) return []
      const { file, url, integrity } = tarball
      const offer = { file, version, published_at: publishedAt, license, has_install_script: hasInstallScript }
      return [{ url, integrity, offer: deprecated === undefined ? offer : { ...offer, deprecated: true } }]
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

/** All that an install reads. */
const abbreviatedFields = `name version dist deprecated dependencies optionalDependencies devDependencies
  bundleDependencies bundledDependencies peerDependencies peerDependenciesMeta acceptDependencies bin directories
  engines cpu os libc funding _hasShrinkwrap`.split(/\s+/)

const abbreviate = (manifest: Fields): Fields => {
  const brief: Record<string, unknown> = {}
  for (const field of abbreviatedFields) brief[field] = manifest[field]
  return runsOnInstall(manifest) ? { ...brief, hasInstallScript: true } : brief
}

/** All of a listing but its versions. */
const frameOf = (name: string, packument: Fields, hidden: ReadonlySet<string>, view: View): Fields => {
  const { format, tags, remark, restricted } = view
  const times = fieldsOf(packument.time)
  const policyRestrictions = restricted && {
    message: restricted.message,
    versions: Object.fromEntries(restricted.versions.map((version) => [version, { name, version }])),
  }
  const ours = { "dist-tags": tags, policyRestrictions }
  if (format === "abbreviated")
    return { name: remark ? `${name} (${remark})` : name, modified: times.modified, ...ours }
  return { ...packument, ...ours, time: packument.time && Records.filter(times, (_, version) => !hidden.has(version)) }
}

async function* render(page: Page, view: View): AsyncIterable<string> {
  const { format, spec = "", files, withheld, tags } = view
  if (format === "tags") return yield JSON.stringify(tags)
  const [refused, hidden] = [new Map(withheld), new Set<string>()]
  let [packument, separator]: [Fields, string] = [{}, ""]
  if (format !== "manifest") yield '{"versions":{'
  for await (const { versions, ...rest } of partsOf(page)) {
    packument = { ...packument, ...rest }
    const members: Array<string> = []
    for (const [version, value] of Object.entries(fieldsOf(versions))) {
      const manifest = fieldsOf(value)
      const file = tarballOf(page, version, manifest)?.file
      if (file === undefined || refused.has(file)) {
        hidden.add(version)
        continue
      }
      const shown = { ...manifest, dist: { ...fieldsOf(manifest.dist), tarball: files + file } }
      if (format !== "manifest")
        members.push(`"${version}":${JSON.stringify(format === "abbreviated" ? abbreviate(shown) : shown)}`)
      else if (version === spec || version === tags[spec]) return yield JSON.stringify(shown)
    }
    if (members.length === 0) continue
    yield separator + members.join(",")
    separator = ","
  }
  if (format !== "manifest") yield `},${JSON.stringify(frameOf(page.name, packument, hidden, view)).slice(1)}`
}

export const npmDialect: Dialect = { digest, render }
