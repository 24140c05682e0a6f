import { compareLists, dropTrailing, type Segment, segmentOrder, toSegment, type VersionScheme } from "./scheme.ts"

const isZero = (segment: Segment): boolean => segment === 0n

const parse = (text: string): ReadonlyArray<Segment> => {
  const segments = (text.replaceAll("-", ".pre.").match(/\d+|[a-z]+/gi) ?? []).map(toSegment)
  const firstWord = segments.findIndex((segment) => typeof segment === "string")
  // Zeros before the first word carry no meaning: 1.0.a equals 1.a.
  return firstWord < 0
    ? segments
    : [...dropTrailing(segments.slice(0, firstWord), isZero), ...segments.slice(firstWord)]
}

const compareSegments = segmentOrder("below numbers")

/** A gem built for one platform has it after its version, as in `1.19.3-x86_64-linux`. It is no prerelease. */
const platform =
  /-(java|jruby|ruby|dalvik|dotnet|universal|mswin|mingw|x86|x64|i\d86|amd64|arm|aarch64|powerpc|ppc|s390|sparc|riscv|loongarch|wasm)[\w.-]*$/

export const withoutPlatform = (text: string): string => text.replace(platform, "")

export const rubygemsVersion: VersionScheme<ReadonlyArray<Segment>> = {
  isWellFormed: (text) => /^\d+(\.[\da-z]+)*(-[\da-z.-]+)?$/i.test(text),
  canonical: withoutPlatform,
  parse,
  compare: (a, b) => compareLists(a, b, (x = 0n, y = 0n) => compareSegments(x, y)),
}
