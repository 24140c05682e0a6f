import { compareLists, type Segment, segmentOrder, toSegment, type VersionScheme } from "./scheme.ts"
import { type SemVer, semver } from "./semver.ts"

interface PubVersion extends SemVer {
  readonly build: ReadonlyArray<Segment>
}

const compareIdentifiers = segmentOrder("above numbers")

/** SemVer, except that builds are ordered: Dart's packages publish their smallest changes as `1.2.3+1`. */
export const pubVersion: VersionScheme<PubVersion> = {
  isWellFormed: semver.isWellFormed,
  parse: (text) => ({ ...semver.parse(text), build: /\+(.+)/.exec(text)?.[1]?.split(".").map(toSegment) ?? [] }),
  compare: (a, b) => semver.compare(a, b) || compareLists(a.build, b.build, compareIdentifiers),
}
