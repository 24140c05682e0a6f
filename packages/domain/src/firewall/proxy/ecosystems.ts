import { Record as Records, Schema } from "effect"

/**
 * The ecosystems whose registries Glacis proxies and reads facts from. To add one, name it here: the compiler then asks
 * for its entry below and in each adapter's `Record<ProxiedEcosystem, ...>`.
 */
export const ProxiedEcosystem = Schema.Literals(["npm", "PyPI"])
export type ProxiedEcosystem = typeof ProxiedEcosystem.Type

/** What differs between the proxied ecosystems, apart from the formats that the adapters read and write. */
export interface EcosystemDescriptor {
  /** Where the proxy serves it. An installer is given this path, on the proxy's origin, as its registry. */
  readonly registryPath: string
  /** What the proxy's links to a package's files start with. */
  readonly filesPath: (name: string) => string
  /** Of its settings: `_UPSTREAM`, `_UPSTREAM_TOKEN` and `_DATES_URL` follow. */
  readonly variablePrefix: string
  /** Matches the versions that an installer takes only when they are asked for. */
  readonly prerelease: RegExp
  /** A refused file is either left out of its listing, or stays in it as yanked, with the reason. */
  readonly refusedFiles: "omitted" | "yanked"
  /** The name of a release's only file. Undefined where a release may have several. */
  readonly soleFileOf: (name: string, version: string) => string | undefined
}

export const proxiedEcosystems: Readonly<Record<ProxiedEcosystem, EcosystemDescriptor>> = {
  npm: {
    registryPath: "/registry/npm/",
    filesPath: (name) => `/registry/npm/${name}/-/`,
    variablePrefix: "GLACIS_NPM",
    prerelease: /^[^+]*-/,
    refusedFiles: "omitted",
    soleFileOf: (name, version) => `${name.replace(/^@.*\//, "")}-${version}.tgz`,
  },
  PyPI: {
    registryPath: "/registry/pypi/simple",
    filesPath: (name) => `/registry/pypi/files/${name}/`,
    variablePrefix: "GLACIS_PYPI",
    prerelease: /^[^+]*(?:\d[-_.]?(?:a|b|c|rc|pre)|dev)/i,
    refusedFiles: "yanked",
    soleFileOf: () => undefined,
  },
}

export const isProxied = (ecosystem: string | undefined): ecosystem is ProxiedEcosystem =>
  ProxiedEcosystem.literals.some((each) => each === ecosystem)

/** Narrows anything that names its ecosystem. */
export const isProxiedPackage = <Key extends { readonly ecosystem: string | undefined }>(
  key: Key,
): key is Key & { readonly ecosystem: ProxiedEcosystem } => isProxied(key.ecosystem)

/** A record with one value for each proxied ecosystem. */
export const byEcosystem = <Value>(
  valueFor: (ecosystem: ProxiedEcosystem) => Value,
): Readonly<Record<ProxiedEcosystem, Value>> => Records.map(proxiedEcosystems, (_, ecosystem) => valueFor(ecosystem))
