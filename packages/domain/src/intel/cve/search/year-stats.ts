import { Effect, Number as Numbers, Record as Records, Schema } from "effect"
import { useCase } from "../../../kernel/access/use-case.ts"
import { OpenStruct } from "../../../kernel/shaping/visibility.ts"
import { cveReaders, hasSource, requireSource } from "../cve-access.ts"
import { CveSearch, type SeverityTally } from "./cve-search.ts"
import { CveYear } from "./search-input.ts"

const { Int } = Schema
const severityCounts = { CRITICAL: Int, HIGH: Int, MEDIUM: Int, LOW: Int, NONE: Int, UNSCORED: Int }

const YearStats = OpenStruct({
  year: Int,
  total: Int,
  by_severity: OpenStruct(severityCounts),
  /** Null until KEV has been synced. */
  kev_count: Schema.NullOr(Int),
  mean_cvss: Schema.NullOr(Schema.Finite),
}).annotate({ identifier: "CveYearStats" })

export const getYearStats = useCase({
  name: "getYearStats",
  summary: "Count the CVEs whose ids have one year",
  policy: { accepts: cveReaders },
  input: Schema.Struct({ year: CveYear }),
  output: YearStats,
  run: Effect.fnUntraced(function* ({ year }) {
    const cveSearch = yield* CveSearch
    yield* requireSource("nvd")
    const tallies = yield* cveSearch.tallyYear(year)
    const sum = (figure: Exclude<keyof SeverityTally, "severity">): number =>
      Numbers.sumAll(tallies.map((tally) => tally[figure]))
    return {
      year,
      total: sum("total"),
      by_severity: Records.map(
        severityCounts,
        (_, label) => tallies.find(({ severity }) => (severity ?? "UNSCORED") === label)?.total ?? 0,
      ),
      kev_count: (yield* hasSource("kev")) ? sum("inKev") : null,
      mean_cvss: sum("scored") === 0 ? null : Numbers.round(sum("cvssSum") / sum("scored"), 2),
    }
  }),
})
