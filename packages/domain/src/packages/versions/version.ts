import type { VersionScheme } from "./scheme.ts"

export const maxVersionLength = 256

/** A version whose place in its ecosystem's order is certain. */
export interface Version {
  readonly text: string
  readonly parsed: unknown
}

const canonical = (scheme: VersionScheme, text: string): string => scheme.canonical?.(text.trim()) ?? text.trim()

export const isExactVersion = (scheme: VersionScheme, text: string): boolean =>
  text.length <= maxVersionLength && scheme.isWellFormed(canonical(scheme, text))

/** Gives nothing for a tag, a range or a branch: guessing their place could call a package clean. */
export const readVersion = (scheme: VersionScheme, text: string): Version | undefined =>
  isExactVersion(scheme, text) ? { text, parsed: scheme.parse(canonical(scheme, text)) } : undefined

export const sameVersion = (scheme: VersionScheme | undefined, a: string, b: string): boolean => {
  if (a === b) return true
  if (scheme === undefined) return false
  const [left, right] = [readVersion(scheme, a), readVersion(scheme, b)]
  return left !== undefined && right !== undefined && scheme.compare(left.parsed, right.parsed) === 0
}

/** Whether `version` is `named`, or a build of it. What is wrong with a release is wrong with its builds. */
export const isOrBuilds = (scheme: VersionScheme, version: Version, named: Version): boolean => {
  if (scheme.compare(version.parsed, named.parsed) === 0) return true
  const release = scheme.releaseOf?.(version.parsed) ?? version.parsed
  return release !== version.parsed && scheme.compare(release, named.parsed) === 0
}

/** As `sameVersion`, but a build of `named` counts too. */
export const fallsUnder = (scheme: VersionScheme | undefined, named: string, text: string): boolean => {
  if (named === text || scheme === undefined) return named === text
  const [release, version] = [readVersion(scheme, named), readVersion(scheme, text)]
  return release !== undefined && version !== undefined && isOrBuilds(scheme, version, release)
}

/** The leading numbers alone: `2.9.0` of `2.9.0-NA`. */
export const releaseNumbers = (scheme: VersionScheme, text: string): Version | undefined => {
  const numbers = /^v?\d+(\.\d+)*/i.exec(text.slice(0, maxVersionLength).trim())?.[0]
  return numbers === undefined ? undefined : { text: numbers, parsed: scheme.parse(canonical(scheme, numbers)) }
}
