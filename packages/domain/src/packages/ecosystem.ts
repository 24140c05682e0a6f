import { Schema } from "effect"
import { mavenVersion } from "./versions/maven.ts"
import { packagistVersion } from "./versions/packagist.ts"
import { pubVersion } from "./versions/pub.ts"
import { pypiVersion } from "./versions/pypi.ts"
import { rubygemsVersion } from "./versions/rubygems.ts"
import type { VersionScheme } from "./versions/scheme.ts"
import { goVersion, nugetVersion, semver } from "./versions/semver.ts"

/** By their OSV names. */
export const Ecosystem = Schema.Literals([
  "npm",
  "PyPI",
  "Go",
  "crates.io",
  "Maven",
  "RubyGems",
  "NuGet",
  "Packagist",
  "Pub",
  "Hex",
  "SwiftURL",
])
export type Ecosystem = typeof Ecosystem.Type

interface Conventions {
  readonly purlType: string
  readonly versions: VersionScheme
  /** Gives the one spelling of all the names that the registry treats as the same package. */
  readonly normalise: (name: string) => string
}

const asPublished = (name: string): string => name
const lowerCase = (name: string): string => name.toLowerCase()

/**
 * Go paths are case-sensitive, but are compared in lower case here: module hosts ignore case, purls fold it, and
 * advisories use both spellings.
 */
const goPath = (path: string): string => (path === "std" ? "stdlib" : lowerCase(path))

/** Swift has no registry, so a package goes by its repository's address: the host and the path, however it is cloned. */
export const repositoryPath = (address: string): string =>
  address
    .replace(/^[a-z][a-z+]*:\/\/([^/]*@)?([^/:]+)(:\d+(?=\/))?/i, "$2")
    .replace(/^([^/]*@)?(www\.)?([^/:]+)[:/]/i, "$3/")
    .replace(/(\.git)?\/?$/i, "")

export const conventions: Readonly<Record<Ecosystem, Conventions>> = {
  npm: { purlType: "npm", versions: semver, normalise: asPublished },
  PyPI: { purlType: "pypi", versions: pypiVersion, normalise: (name) => lowerCase(name).replace(/[-_.]+/g, "-") },
  Go: { purlType: "golang", versions: goVersion, normalise: goPath },
  "crates.io": { purlType: "cargo", versions: semver, normalise: (name) => lowerCase(name).replaceAll("_", "-") },
  Maven: { purlType: "maven", versions: mavenVersion, normalise: (name) => name.replace("/", ":") },
  RubyGems: { purlType: "gem", versions: rubygemsVersion, normalise: asPublished },
  NuGet: { purlType: "nuget", versions: nugetVersion, normalise: lowerCase },
  Packagist: { purlType: "composer", versions: packagistVersion, normalise: lowerCase },
  Pub: { purlType: "pub", versions: pubVersion, normalise: lowerCase },
  Hex: { purlType: "hex", versions: semver, normalise: lowerCase },
  SwiftURL: { purlType: "swift", versions: semver, normalise: (name) => lowerCase(repositoryPath(name)) },
}

const byAnyName = new Map(
  Ecosystem.literals.flatMap((ecosystem) =>
    [ecosystem, ecosystem.toLowerCase(), conventions[ecosystem].purlType].map((name) => [name, ecosystem] as const),
  ),
)

/** Takes an OSV name or a purl type, in any letter case. */
export const findEcosystem = (name: string): Ecosystem | undefined =>
  byAnyName.get(name) ?? byAnyName.get(name.trim().toLowerCase())

/** The spelling under which an ecosystem takes two names for the same package. */
export const normaliseName = (ecosystem: Ecosystem | undefined, name: string): string =>
  ecosystem === undefined ? name.trim() : conventions[ecosystem].normalise(name.trim())

/** The name to answer with. A Go path keeps its case, without which `go get` would refuse it. */
export const shownName = (ecosystem: Ecosystem, name: string): string =>
  ecosystem === "Go" ? name.trim() : normaliseName(ecosystem, name)

/** A package under its normalised name. */
export interface PackageKey {
  readonly ecosystem: Ecosystem
  readonly name: string
}

/** A release as a user, a lockfile or a client spelt it. */
export interface PackageRef {
  readonly ecosystem: string
  readonly name: string
  readonly version: string
}
