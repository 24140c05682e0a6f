import {
  compareLists,
  compareNumbers,
  dottedNumbers,
  type Segment,
  segmentOrder,
  toSegment,
  type VersionScheme,
} from "./scheme.ts"

export interface SemVer {
  readonly release: ReadonlyArray<bigint>
  readonly prerelease: ReadonlyArray<Segment>
}

const parse = (text: string): SemVer => {
  const parts = /^v?([\d.]*)-?([^+]*)/i.exec(text)
  const prerelease = parts?.[2]
  return {
    release: dottedNumbers(parts?.[1] ?? ""),
    prerelease: prerelease ? prerelease.split(".").map(toSegment) : [],
  }
}

const compareIdentifiers = segmentOrder("above numbers")

const compare = (a: SemVer, b: SemVer): number =>
  compareNumbers(a.release, b.release) ||
  Number(a.prerelease.length === 0) - Number(b.prerelease.length === 0) ||
  compareLists(a.prerelease, b.prerelease, compareIdentifiers)

/** SemVer 2.0 precedence. `1.2` is no version here: npm and Cargo read it as a range. */
export const semver: VersionScheme<SemVer> = {
  isWellFormed: (text) => /^v?\d+\.\d+\.\d+(-[\w.-]+)?(\+[\w.-]+)?$/i.test(text),
  parse,
  compare,
}

/** Modules use SemVer; Go itself is also written `go1.21`, or `1.21rc2`, and a binary adds how it was built. */
export const goVersion: VersionScheme<SemVer> = {
  ...semver,
  canonical: (text) =>
    text
      .replace(/^go(?=\d)|(\+[\w.+-]+|[ -]X:[\w,]+)$/g, "")
      .replace(/^(1\.\d+)$/, "$1.0")
      .replace(/^(1\.\d+)(beta|rc)(\d+)$/, "$1.0-$2.$3"),
}

/** SemVer with one to four numbers, and labels that ignore letter case. */
export const nugetVersion: VersionScheme<SemVer> = {
  isWellFormed: (text) => /^v?\d+(\.\d+){0,3}(-[\w.-]+)?(\+[\w.-]+)?$/i.test(text),
  parse: (text) => parse(text.toLowerCase()),
  compare,
}
