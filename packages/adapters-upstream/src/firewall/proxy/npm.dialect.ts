import type { View } from "@glacis/domain/firewall/proxy/package-index"
import { maxVersionLength } from "@glacis/domain/packages/versions/version"
import { Predicate, Record as Records } from "effect"
import { memoize } from "effect/Function"
import { toRelease } from "../../packages/npm.registry.ts"
import { type Dialect, type Page, resolveLink } from "./dialect.ts"

type Fields = Readonly<Record<string, unknown>>

const fieldsOf = (value: unknown): Fields => (Predicate.isObject(value) ? value : {})

/** The name that clients expect. pnpm and Yarn leave the address of such a tarball out of their lockfiles. */
const tarballStem = (name: string): string => `${name.replace(/^@.*\//, "")}-`

export const versionOfTarball = (name: string, file: string): string | undefined =>
  file.startsWith(tarballStem(name)) ? /^(.+)\.tgz$/.exec(file.slice(tarballStem(name).length))?.[1] : undefined

/** A version that cannot be judged and served is not listed either. */
const read = memoize(({ name, url, text }: Page) => {
  const packument = fieldsOf(JSON.parse(text))
  if (!Predicate.isObject(packument.versions ?? packument.time)) throw new Error("no packument")
  const releases = Object.entries(fieldsOf(packument.versions)).flatMap(([version, value]) => {
    const manifest = fieldsOf(value)
    const link = resolveLink(fieldsOf(manifest.dist).tarball, url)
    const usable = link !== undefined && /^[\w.+-]+$/.test(version) && version.length <= maxVersionLength
    return usable ? [{ version, manifest, url: link.href, file: `${tarballStem(name)}${version}.tgz` }] : []
  })
  return { packument, releases, times: fieldsOf(packument.time) }
})

/** All that an install reads. */
const abbreviatedFields = `name version dist deprecated dependencies optionalDependencies devDependencies
  bundleDependencies bundledDependencies peerDependencies peerDependenciesMeta acceptDependencies bin directories
  engines cpu os libc funding _hasShrinkwrap`.split(/\s+/)

const abbreviate = (version: string, manifest: Fields): Fields => {
  const brief: Record<string, unknown> = {}
  for (const field of abbreviatedFields) brief[field] = manifest[field]
  return toRelease(version, manifest, undefined).hasInstallScript ? { ...brief, hasInstallScript: true } : brief
}

const filtered = (page: Page, { format, spec = "", files, withheld, tags, remark }: View): unknown => {
  if (format === "tags") return tags
  const { packument, releases, times } = read(page)
  const refused = new Map(withheld)
  const shown = new Map<string, Fields>()
  for (const { version, manifest, file } of releases) {
    if (!refused.has(file))
      shown.set(version, { ...manifest, dist: { ...fieldsOf(manifest.dist), tarball: files + file } })
  }
  if (format === "manifest") return shown.get(spec) ?? shown.get(String(tags[spec]))
  if (format === "abbreviated") {
    const versions = Object.fromEntries(
      [...shown].map(([version, manifest]) => [version, abbreviate(version, manifest)]),
    )
    return {
      name: remark ? `${page.name} (${remark})` : page.name,
      modified: times.modified,
      "dist-tags": tags,
      versions,
    }
  }
  const hidden = new Set(releases.map(({ version }) => version).filter((version) => !shown.has(version)))
  const time = packument.time && Records.filter(times, (_, version) => !hidden.has(version))
  return { ...packument, "dist-tags": tags, versions: Object.fromEntries(shown), time }
}

const mostNeeds = 100

/** Aliases, paths and addresses name nothing that the registry has under that name. */
const needsOf = ({ dependencies, optionalDependencies }: Fields): ReadonlyArray<string> =>
  Object.entries({ ...fieldsOf(dependencies), ...fieldsOf(optionalDependencies) })
    .flatMap(([name, range]) => (typeof range === "string" && !/[:/]/.test(range) ? name : []))
    .slice(0, mostNeeds)

export const npmDialect: Dialect = {
  digest: (page) => {
    const { packument, releases, times } = read(page)
    // A mirror that ignores letter case must not hand over one package under the verdict of another.
    if (releases.length === 0 || (packument.name ?? page.name) !== page.name) return null
    const files = releases.map(({ version, manifest, url, file }) => {
      const { publishedAt, license, hasInstallScript } = toRelease(version, manifest, times[version])
      return { url, offer: { file, version, published_at: publishedAt, license, has_install_script: hasInstallScript } }
    })
    const tags = Records.filter(fieldsOf(packument["dist-tags"]), Predicate.isString)
    return { files, tags, needs: needsOf(releases.find(({ version }) => version === tags.latest)?.manifest ?? {}) }
  },
  render: (page, view) => JSON.stringify(filtered(page, view)),
}
