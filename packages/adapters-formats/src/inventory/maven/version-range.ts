import { conventions } from "@glacis/domain/packages/ecosystem"
import { strictly } from "../manifests/jvm/jvm-versions.ts"

const { versions } = conventions.Maven

export const compareVersions = (a: string, b: string): number => versions.compare(versions.parse(a), versions.parse(b))

export const isSnapshot = (version: string): boolean => /SNAPSHOT$|-\d{8}\.\d{6}-\d+$/.test(version)

/** A range binds every other request for the artifact, while a plain version is only a wish. */
export const isRange = (written: string): boolean => /^[[(]/.test(written)

/** Whether only the repository's list of versions tells which one is meant. */
export const isOpen = (written: string): boolean =>
  written === "LATEST" || written === "RELEASE" || (isRange(written) && onlyVersionOf(written) === undefined)

/** The version in `[1.2]`. */
export const onlyVersionOf = (written: string): string | undefined => /^\[ *([^\s,[\]()]+) *\]$/.exec(written)?.[1]

export const admits = (written: string, version: string): boolean => {
  if (written === "LATEST") return true
  if (written === "RELEASE") return !isSnapshot(version)
  return isRange(written) ? (strictly(written)?.(version) ?? false) : written === version
}

export const highest = (candidates: ReadonlyArray<string>): string | undefined =>
  candidates.reduce<string | undefined>(
    (best, each) => (best === undefined || compareVersions(each, best) > 0 ? each : best),
    undefined,
  )
