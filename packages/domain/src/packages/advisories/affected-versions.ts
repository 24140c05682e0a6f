import { conventions, type Ecosystem } from "../ecosystem.ts"
import { readVersion } from "../versions/version.ts"
import type { PackageAdvisory } from "./advisory.ts"
import { compileMatcher, type Range, readRange } from "./ranges.ts"

/** Versions that follow one another. */
export interface VersionSpan {
  /** Such as `>=1.0.0 <1.2.6`, a bare version, or `*` for all. */
  readonly text: string
  /** The span's first version. Absent when the span starts at the package's first release. */
  readonly first?: string | undefined
}

const spanOf = (first: string | undefined, end: string | undefined): VersionSpan => ({
  text: [first && `>=${first}`, end].filter(Boolean).join(" ") || "*",
  first,
})

const spansOfRange = ({ startsAtZero, bounds, unreadable, description }: Range): ReadonlyArray<VersionSpan> => {
  if (unreadable !== undefined) return [{ text: description }]
  const spans: Array<VersionSpan> = []
  let open: { readonly first?: string } | undefined = startsAtZero ? {} : undefined
  for (const { kind, at } of bounds) {
    if (kind === "introduced") open ??= { first: at.text }
    else if (open !== undefined && kind !== "limit") {
      spans.push(spanOf(open.first, `${kind === "fixed" ? "<" : "<="}${at.text}`))
      open = undefined
    }
  }
  const limit = bounds.findLast(({ kind }) => kind === "limit")
  return open === undefined ? spans : [...spans, spanOf(open.first, limit && `<${limit.at.text}`)]
}

/** Feeds spell each range out as hundreds of versions, so a listed version appears only if no range holds it. */
export const spansOf = (ecosystem: Ecosystem, advisory: PackageAdvisory): ReadonlyArray<VersionSpan> => {
  const scheme = conventions[ecosystem].versions
  const { match } = compileMatcher(scheme, { versions: [], ranges: advisory.ranges })
  return [
    ...advisory.ranges.flatMap((events) => spansOfRange(readRange(scheme, events))),
    ...advisory.versions
      .filter((text) => match(text, readVersion(scheme, text)).outcome !== "affected")
      .map((text) => ({ text, first: text })),
  ]
}

export const affectedVersionsOf = (
  ecosystem: Ecosystem,
  advisories: ReadonlyArray<PackageAdvisory>,
): ReadonlyArray<string> => [
  ...new Set(advisories.flatMap((advisory) => spansOf(ecosystem, advisory).map(({ text }) => text))),
]
