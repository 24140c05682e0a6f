import { maybe } from "@glacis/domain/lenient"
import type { Listing, Release } from "@glacis/domain/packages/registry"
import { Effect, Predicate, Schema } from "effect"
import { prerelease, rcompare, valid } from "semver"
import { getDocument, Loose, type RegistryClient, textOf, timeOf } from "./registry-client.ts"

const Manifest = Schema.Struct({
  license: Loose,
  licenses: Loose,
  scripts: Loose,
  gypfile: Loose,
  hasInstallScript: Loose,
  deprecated: Loose,
})

const Packument = Schema.Struct({
  versions: maybe(Schema.Record(Schema.String, Manifest)),
  time: maybe(Schema.Record(Schema.String, Schema.Unknown)),
  "dist-tags": maybe(Schema.Record(Schema.String, Schema.String)),
  maintainers: Loose,
  repository: Loose,
}).check(Schema.makeFilter(({ versions, time }) => Boolean(versions ?? time)))

/** Many fields are a text, or an object that holds it. */
const textOrField = (value: unknown, field: string): string | undefined =>
  textOf(Predicate.hasProperty(value, field) ? value[field] : value)

const runsOnInstall = ({ scripts, gypfile, hasInstallScript }: typeof Manifest.Type): boolean =>
  hasInstallScript === true ||
  gypfile === true ||
  ["preinstall", "install", "postinstall"].some((hook) => Predicate.hasProperty(scripts, hook) && textOf(scripts[hook]))

export const toRelease = (version: string, manifest: typeof Manifest.Type, time: unknown): Release => ({
  version,
  publishedAt: timeOf(time),
  license: [manifest.license ?? manifest.licenses]
    .flat()
    .flatMap((license) => textOrField(license, "type") ?? [])
    .slice(0, 5)
    .join(" OR "),
  hasInstallScript: runsOnInstall(manifest),
  deprecated: manifest.deprecated === true ? "deprecated" : textOf(manifest.deprecated),
})

const isStable = (version: string): boolean => valid(version) !== null && prerelease(version) === null

const toListing = ({ versions, time, maintainers, repository, ...rest }: typeof Packument.Type): Listing | null => {
  // All that is left of an unpublished package is its `time`.
  if (!versions) return null
  const tags = rest["dist-tags"] ?? {}
  const stable = Object.keys(versions).filter(isStable)
  return {
    releases: Object.entries(versions).map(([version, manifest]) => toRelease(version, manifest, time?.[version])),
    tags,
    latestStable: stable.find((version) => version === tags.latest) ?? stable.sort(rcompare)[0],
    maintainers: Array.isArray(maintainers) ? maintainers.length : undefined,
    createdAt: timeOf(time?.created),
    repository: textOrField(repository, "url"),
  }
}

export const npmRegistry: RegistryClient = {
  names: /^(@[\w-][\w.~-]{0,213}\/)?[\w-][\w.~!'()*-]{0,213}$/,
  // The full document, since the abbreviated one has no publish times.
  fetch: (upstream, name) =>
    Effect.map(getDocument(`${upstream}/${name.replace("/", "%2f")}`, Packument), (found) => found && toListing(found)),
}
