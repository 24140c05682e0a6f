import type { ProxiedEcosystem } from "../proxy/ecosystems.ts"

/** How the package managers of an ecosystem behave, as far as that bears on what an install brings. */
export interface InstallerHabits {
  /** An environment holds one version of a package. Otherwise each dependent may get its own. */
  readonly oneVersionPerPackage: boolean
  /** Several indexes are asked for a name in turn. Otherwise the name alone says which registry is asked. */
  readonly hasExtraIndexes: boolean
  /** A release has a file for each platform, so only an address says which one is meant. */
  readonly severalFilesPerRelease: boolean
  /** A locked address at the public registry stands for the configured registry. */
  readonly redirectsPublicAddresses: boolean
  /** A release may be built from source, with tools that no lockfile names. */
  readonly buildsFromSource: boolean
  /** The range that only this version fits. */
  readonly exactRange: (version: string) => string
}

export const installerHabits: Readonly<Record<ProxiedEcosystem, InstallerHabits>> = {
  npm: {
    oneVersionPerPackage: false,
    hasExtraIndexes: false,
    severalFilesPerRelease: false,
    redirectsPublicAddresses: true,
    buildsFromSource: false,
    exactRange: (version) => version,
  },
  PyPI: {
    oneVersionPerPackage: true,
    hasExtraIndexes: true,
    severalFilesPerRelease: true,
    redirectsPublicAddresses: false,
    buildsFromSource: true,
    exactRange: (version) => `==${version}`,
  },
}
