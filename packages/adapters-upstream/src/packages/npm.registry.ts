import type { Listing, Release } from "@glacis/domain/packages/registry/registry"
import { Predicate, Record as Records } from "effect"
import { prerelease, rcompare, valid } from "semver"
import { type Fields, fieldsOf, textOf, timeOf } from "./registry-fields.ts"

/** Only such names become part of a URL. */
export const npmNames = /^(@[\w-][\w.~-]{0,213}\/)?[\w-][\w.~!'()*-]{0,213}$/

/** Many fields are a text, or an object that holds it. */
const textOrField = (value: unknown, field: string): string | undefined =>
  textOf(Predicate.hasProperty(value, field) ? value[field] : value)

export const runsOnInstall = ({ scripts, gypfile, hasInstallScript }: Fields): boolean =>
  hasInstallScript === true ||
  gypfile === true ||
  ["preinstall", "install", "postinstall"].some((hook) => Predicate.hasProperty(scripts, hook) && textOf(scripts[hook]))

/** Without its date, which a packument gives apart from the manifests. */
export const toRelease = (version: string, manifest: Fields): Release => ({
  version,
  license: [manifest.license ?? manifest.licenses]
    .flat()
    .flatMap((license) => textOrField(license, "type") ?? [])
    .slice(0, 5)
    .join(" OR "),
  hasInstallScript: runsOnInstall(manifest),
  deprecated: manifest.deprecated === true ? "deprecated" : textOf(manifest.deprecated),
})

const isStable = (version: string): boolean => valid(version) !== null && prerelease(version) === null

export const toListing = (undated: ReadonlyArray<Release>, packument: Fields): Listing => {
  const { maintainers, repository } = packument
  const times = fieldsOf(packument.time)
  const tags = Records.filter(fieldsOf(packument["dist-tags"]), Predicate.isString)
  const stable = undated.map(({ version }) => version).filter(isStable)
  return {
    releases: undated.map((release) => ({ ...release, publishedAt: timeOf(times[release.version]) })),
    tags,
    latestStable: stable.find((version) => version === tags.latest) ?? stable.sort(rcompare)[0],
    maintainers: Array.isArray(maintainers) ? maintainers.length : undefined,
    createdAt: timeOf(times.created),
    repository: textOrField(repository, "url"),
  }
}
