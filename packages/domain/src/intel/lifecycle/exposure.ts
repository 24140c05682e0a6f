import { mavenVersion } from "../../packages/versions/maven.ts"
import type { ReleaseCycle } from "./product.ts"
import type { AffectedSpan, SpanRange } from "./spans.ts"

/** The names of the releases that a CVE touches. */
export interface Exposure {
  /** Their last version is affected. */
  readonly unfixed: ReadonlyArray<string>
  /** An earlier version is affected, and the last is not. */
  readonly fixed: ReadonlyArray<string>
  /** The versions given do not tell. */
  readonly undetermined: ReadonlyArray<string>
}

/**
 * Strongest first. "swept" means unfixed according to a range with no start. "fixed" means that a range ends within the
 * release. "outgrown" is weaker: a list of affected versions merely omits the release's last version.
 */
const verdicts = ["unfixed", "swept", "fixed", "undetermined", "outgrown"] as const
type Verdict = (typeof verdicts)[number]

// Products have no common scheme. Maven's orders any text, and knows both `2.0-rc1` and `1.1.1w`.
const compare = (a: string, b: string): number => mavenVersion.compare(mavenVersion.parse(a), mavenVersion.parse(b))

type Numbers = ReadonlyArray<number>

const numbersOf = (version = ""): Numbers => /^\d+(\.\d+)*/.exec(version)?.[0].split(".").map(Number) ?? []

/** Negative when the version comes before the line, and zero when it belongs to it. */
const sideOf = (version: Numbers, line: Numbers): number => {
  for (const [index, number] of line.entries()) {
    if ((version[index] ?? 0) !== number) return (version[index] ?? 0) - number
  }
  return 0
}

interface Line {
  readonly name: string
  /** Absent when the name says nothing about the versions, as Exchange 2019 does not about 15.2. */
  readonly numbers: Numbers | undefined
  readonly last: string | undefined
}

const lineOf = ({ name, latest }: ReleaseCycle): Line => {
  const [numbers, last] = [numbersOf(name), latest?.split(" ")[0]]
  const isPrefix = /^\d+(\.\d+)*$/.test(name) && (last === undefined || sideOf(numbersOf(last), numbers) === 0)
  return { name, numbers: isPrefix ? numbers : undefined, last }
}

type Judge = (line: Line) => Verdict | undefined

const judgeEnd = (to: string, toIncluded: boolean, { name, last }: Line): Verdict | undefined => {
  if (!toIncluded && compare(to, name) <= 0) return undefined
  if (last === undefined) return toIncluded ? "undetermined" : "fixed"
  if (compare(last, to) < Number(toIncluded)) return "unfixed"
  // "Through 7.4" may mean 7.4.0 or all of 7.4.
  return toIncluded && to === name ? "undetermined" : "fixed"
}

const rangeJudge = ({ from, to, toIncluded }: SpanRange): Judge => {
  const [start, end] = [numbersOf(from), numbersOf(to)]
  return (line) => {
    if (line.numbers === undefined) return "undetermined"
    if (sideOf(start, line.numbers) > 0) return undefined
    if (to === undefined) return "unfixed"
    const side = sideOf(end, line.numbers)
    if (side > 0) return start.some((number) => number > 0) ? "unfixed" : "swept"
    return side < 0 ? undefined : judgeEnd(to, toIncluded, line)
  }
}

const versionJudge = (version: string): Judge => {
  const own = numbersOf(version)
  // "Debian 9.0" means the whole release, and its fixes do not change the version number.
  const major = version.replace(/^(\d+)\.0$/, "$1")
  return ({ name, numbers, last }) => {
    if (version === name || major === name) return "undetermined"
    if (numbers === undefined || sideOf(own, numbers) !== 0) return undefined
    if (last === undefined) return "undetermined"
    return compare(version, last) >= 0 ? "unfixed" : "outgrown"
  }
}

const judgeOf = (span: AffectedSpan): Judge => {
  if (span.kind === "unknown") return () => "undetermined"
  return span.kind === "range" ? rangeJudge(span) : versionJudge(span.version)
}

const conclude = (found: ReadonlyArray<Verdict | undefined>): keyof Exposure | undefined => {
  const verdict = verdicts.find((candidate) => found.includes(candidate))
  // "Before 131" beside "before 128.3" usually means a backport but may mean two editions, so the result is
  // undetermined.
  if (verdict === "swept") return found.includes("fixed") ? "undetermined" : "unfixed"
  return verdict === "outgrown" ? "fixed" : verdict
}

export const exposureOf = (releases: ReadonlyArray<ReleaseCycle>, spans: ReadonlyArray<AffectedSpan>): Exposure => {
  const judges = spans.map(judgeOf)
  const exposure: Record<keyof Exposure, Array<string>> = { unfixed: [], fixed: [], undetermined: [] }
  for (const line of releases.map(lineOf)) {
    const outcome = conclude(judges.map((judge) => judge(line)))
    if (outcome !== undefined) exposure[outcome].push(line.name)
  }
  return exposure
}

/** True when a release has ended with the flaw in its last version. Null when that cannot be ruled out. */
export const isNonFixable = (
  { unfixed, fixed, undetermined }: Exposure,
  ended: ReadonlySet<string>,
): boolean | null => {
  if (unfixed.some((name) => ended.has(name))) return true
  const isPlaced = unfixed.length + fixed.length + undetermined.length > 0
  return isPlaced && !undetermined.some((name) => ended.has(name)) ? false : null
}
