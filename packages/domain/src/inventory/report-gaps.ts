import { Array as Arrays, Schema } from "effect"
import { OpenStruct } from "../kernel/shaping/visibility.ts"
import type { EvaluationResult } from "../policy/evaluation-result.ts"
import { Gap, isFeedGap, remedyOf } from "../policy/gaps/gaps.ts"
import type { Unchecked } from "./inventory.ts"

/** A gap, reported once together with the packages or entries that it affects. */
export const ReportGap = Schema.Struct({
  ...Gap.fields,
  ...OpenStruct({
    /** Absent when the cause lies in the feeds or a registry, and not in a file. */
    file: Schema.optionalKey(Schema.String),
    /** The first of the packages or entries that it affects. */
    names: Schema.Array(Schema.String),
    count: Schema.Int,
    remedy: Schema.optionalKey(Schema.String),
    /** The line of `.glacisignore` that leaves the file out. */
    ignore_line: Schema.optionalKey(Schema.String),
    /** Accepted earlier, so it is reported but fails nothing. */
    in_baseline: Schema.optionalKey(Schema.Boolean),
  }).fields,
}).annotate({ identifier: "ReportGap" })
export type ReportGap = typeof ReportGap.Type

const namesShown = 20

/** Whether the gap is caused by a feed or a registry, and not by the scanned files. */
export const liesOutsideFiles = (gap: Pick<Gap, "code">): boolean => isFeedGap(gap) || gap.code === "unknown_fact"

const ignoreLineFor = (file: string): string => `/${file.replace(/^\.?\//, "").replace(/[\\*?[\]]| $/g, "\\$&")}`

const ofEntries = (entries: Arrays.NonEmptyReadonlyArray<Unchecked>, gap: Gap): ReportGap => {
  const [{ file, remedy = remedyOf(gap), ignoreLine = ignoreLineFor(file), inBaseline }] = entries
  return {
    ...gap,
    ...(file !== "" && { file, ignore_line: ignoreLine }),
    names: entries.slice(0, namesShown).map(({ name }) => name),
    count: entries.length,
    ...(remedy !== undefined && { remedy }),
    ...(inBaseline && { in_baseline: true }),
  }
}

/**
 * Groups gaps by cause: first the feed and registry gaps found in `results`, then the file gaps found in `unchecked`.
 */
export const reportGaps = (
  results: ReadonlyArray<EvaluationResult>,
  unchecked: ReadonlyArray<Unchecked>,
): ReadonlyArray<ReportGap> => {
  const outside = results.flatMap(({ package: name, gaps = [] }) =>
    gaps.filter(liesOutsideFiles).map(({ code, reason }) => ({ name, file: "", reason, local: false, gap: code })),
  )
  const inFiles = unchecked.flatMap(({ gap, ...entry }) =>
    gap === undefined || liesOutsideFiles({ code: gap }) ? [] : [{ ...entry, gap }],
  )
  const groups = Arrays.groupBy([...outside, ...inFiles], ({ gap, file, reason, inBaseline }: Unchecked) =>
    JSON.stringify([gap, file, reason, inBaseline === true]),
  )
  return Object.values(groups).map((entries) => ofEntries(entries, { code: entries[0].gap, reason: entries[0].reason }))
}
