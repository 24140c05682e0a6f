import { memoised } from "../../kernel/memoised.ts"

/** One ecosystem's version order. */
export interface VersionScheme<Parsed = unknown> {
  /** Whether the registry would accept the text as a version. Only then may its place in the order be trusted. */
  isWellFormed(text: string): boolean
  /** Rewrites a spelling that the ecosystem's tools treat as the same release. */
  canonical?(text: string): string
  /** Where the order tells builds of one release apart: the release that this is a build of. */
  releaseOf?(version: Parsed): Parsed
  /** Never fails, because registries hold old versions that predate their own rules. */
  parse(text: string): Parsed
  compare(a: Parsed, b: Parsed): number
}

/** A run of digits, or any other word. Numbers are unbounded. */
export type Segment = bigint | string

export const toSegment = (text: string): Segment => (/^\d+$/.test(text) ? BigInt(text) : text)

export const compareValues = <T extends bigint | number | string>(a: T, b: T): number => (a < b ? -1 : a > b ? 1 : 0)

/** Compares position by position. The shorter list gives `undefined` once it has run out. */
export const compareLists = <T>(
  a: ReadonlyArray<T>,
  b: ReadonlyArray<T>,
  compare: (a: T | undefined, b: T | undefined) => number,
): number => {
  for (let index = 0; index < a.length || index < b.length; index++) {
    const order = compare(a[index], b[index])
    if (order !== 0) return order
  }
  return 0
}

export const compareNumbers = (a: ReadonlyArray<bigint>, b: ReadonlyArray<bigint>): number => {
  for (let index = 0; index < a.length || index < b.length; index++) {
    const left = a[index] ?? 0n
    const right = b[index] ?? 0n
    if (left !== right) return left < right ? -1 : 1
  }
  return 0
}

/** Making a BigInt takes ten times as long as looking one up, and versions use few numbers. */
const toNumber = memoised(1000, (digits: string) => BigInt(digits))

/** Of `1.2.3`. */
export const dottedNumbers = (text: string): ReadonlyArray<bigint> => text.split(".").map(toNumber)

/** Makes a comparison in which a missing segment is lowest, and words sort on one side of all numbers. */
export const segmentOrder =
  (words: "below numbers" | "above numbers") =>
  (a: Segment | undefined, b: Segment | undefined): number => {
    if (a === undefined || b === undefined) return Number(a !== undefined) - Number(b !== undefined)
    if (typeof a === typeof b) return compareValues(a, b)
    return (typeof a === "string") === (words === "above numbers") ? 1 : -1
  }

export const dropTrailing = <T>(items: ReadonlyArray<T>, isPadding: (item: T) => boolean): ReadonlyArray<T> =>
  items.slice(0, items.findLastIndex((item) => !isPadding(item)) + 1)
