import type { ProxiedEcosystem } from "@glacis/domain/firewall/proxy/ecosystems"
import type { Located } from "@glacis/domain/firewall/proxy/package-index"
import type { Archive } from "@glacis/domain/research/scan-package"
import type { Dialect } from "../firewall/proxy/dialect.ts"
import { npmDialect, versionOfTarball } from "../firewall/proxy/npm.dialect.ts"
import { pypiDialect, versionOfDistribution } from "../firewall/proxy/pypi.dialect.ts"
import { npmNames } from "./npm.registry.ts"
import { pypiNames } from "./pypi.registry.ts"

/** How one ecosystem's registries are asked and understood. */
interface RegistryProtocol {
  /** Only such names become part of a URL. */
  readonly names: RegExp
  /** The URL under which the listings are, for a registry's address as an operator writes it. */
  readonly rootOf: (address: string) => string
  readonly listingUrl: (root: string, name: string) => string
  readonly accept: string
  readonly dialect: Dialect
  /** Whether a listing without files is passed on. Otherwise the package is not found. */
  readonly servesEmptyListings: boolean
  /** Where a JSON API gives the dates and licences that the listing lacks, if the registry has one. */
  readonly jsonApiOf: (root: string, name: string) => string | undefined
  readonly versionOfFile: (name: string, file: string) => string | undefined
  /** Those of a release's files that research reads. */
  readonly filesToInspect: (files: ReadonlyArray<Located>) => ReadonlyArray<Located>
  readonly archiveFormat: (file: string) => Archive["format"]
}

/** The source, whose set-up runs at install, and one wheel, which is what most installs take. */
const sourceAndWheel = (files: ReadonlyArray<Located>): ReadonlyArray<Located> => {
  const named = (pattern: RegExp) => files.find(({ releaseFile }) => pattern.test(releaseFile.file))
  const wheel = named(/-any\.whl$/) ?? named(/linux.*\.whl$/) ?? named(/\.whl$/)
  return [named(/\.(tar\.gz|zip)$/), wheel].flatMap((file) => file ?? [])
}

export const registryProtocols: Readonly<Record<ProxiedEcosystem, RegistryProtocol>> = {
  npm: {
    names: npmNames,
    rootOf: (address) => address,
    listingUrl: (root, name) => `${root}/${name.replace("/", "%2f")}`,
    // The full packument, since the abbreviated one has neither dates nor licences.
    accept: "application/json",
    dialect: npmDialect,
    servesEmptyListings: false,
    jsonApiOf: () => undefined,
    versionOfFile: versionOfTarball,
    filesToInspect: (files) => files,
    archiveFormat: () => "npm",
  },
  PyPI: {
    names: pypiNames,
    rootOf: (address) => address.replace(/\/+$/, "").replace(/(?<!\/\+?simple)$/, "/simple"),
    listingUrl: (root, name) => `${root}/${name}/`,
    accept: "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1",
    dialect: pypiDialect,
    servesEmptyListings: true,
    jsonApiOf: (root, name) => (root.endsWith("/simple") ? root.replace(/simple$/, `pypi/${name}`) : undefined),
    versionOfFile: versionOfDistribution,
    filesToInspect: sourceAndWheel,
    archiveFormat: (file) => (file.endsWith(".whl") ? "wheel" : "sdist"),
  },
}
