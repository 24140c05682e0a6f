import { Schema } from "effect"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"

/** What a gap does to a report. An `unchecked` or `stale` one makes it inconclusive; a `listed` one is only shown. */
export type GapKind = "unchecked" | "stale" | "listed"

interface Consequence {
  readonly kind: GapKind
  /** The gap stops an install. Any other gap lets the install go on, with a notice. */
  readonly stopsInstall?: true
  readonly remedy?: string
}

const sync = "Run `glacis sync`."

const consequences = {
  not_synced: { kind: "unchecked", stopsInstall: true, remedy: sync },
  stale_advisories: { kind: "stale", remedy: sync },
  stale_kev: { kind: "stale", remedy: "Run `glacis sync kev`." },
  missing_kev: { kind: "stale", stopsInstall: true, remedy: "Run `glacis sync kev`." },
  sample_data: { kind: "stale", stopsInstall: true, remedy: sync },
  newer_than_data: { kind: "stale", stopsInstall: true, remedy: sync },
  unread_dependencies: { kind: "unchecked", remedy: "Scan a lockfile or an SBOM of the project." },
  no_exact_version: { kind: "unchecked", remedy: "Pin exact versions, or scan a lockfile." },
  no_feed: { kind: "unchecked" },
  unknown_address: { kind: "unchecked", stopsInstall: true, remedy: "Lock the package again from a registry." },
  unreadable_entry: { kind: "unchecked", remedy: "Mend the entry, or write the file again with its tool." },
  unknown_fact: {
    kind: "unchecked",
    stopsInstall: true,
    remedy:
      "Give Glacis a source of release dates (the upstream's token, GLACIS_NPM_DATES_URL or GLACIS_PYPI_DATES_URL), " +
      "or set the rule's `on_unknown` to `skip`.",
  },
  not_from_registry: { kind: "listed" },
  no_toolchain: { kind: "listed", remedy: "Add a `toolchain` line to go.mod." },
  inactive_profile: { kind: "listed", remedy: "To check them too, name the profile: MAVEN_ARGS=-P<id>." },
  /** The user chose to fail open, and the server was down. */
  no_verdict: { kind: "listed" },
} as const satisfies Record<string, Consequence>

export type GapCode = keyof typeof consequences

const isGapCode = (code: string): code is GapCode => Object.hasOwn(consequences, code)

export const GapCode = Schema.Literals(Object.keys(consequences).filter(isGapCode))

/** Something that a verdict needed and did not have. No gap ends as a plain pass. */
export const Gap = OpenStruct({ code: GapCode, reason: Schema.String }).annotate({ identifier: "Gap" })
export type Gap = typeof Gap.Type

const consequenceOf = ({ code }: Pick<Gap, "code">): Consequence => consequences[code]

export const kindOfGap = (gap: Pick<Gap, "code">): GapKind => consequenceOf(gap).kind

export const stopsInstall = (gap: Pick<Gap, "code">): boolean => consequenceOf(gap).stopsInstall === true

export const remedyOf = (gap: Pick<Gap, "code">): string | undefined => consequenceOf(gap).remedy

export const AdvisedGap = Schema.Struct({
  ...Gap.fields,
  ...OpenStruct({ remedy: Schema.optionalKey(Schema.String) }).fields,
}).annotate({ identifier: "AdvisedGap" })
export type AdvisedGap = typeof AdvisedGap.Type

export const withRemedy = (gap: Gap): AdvisedGap => {
  const remedy = remedyOf(gap)
  return remedy === undefined ? gap : { ...gap, remedy }
}

/**
 * Whether a sync would close the gap. Such a gap is not about one release, so an allow for a release cannot accept it.
 */
export const isFeedGap = (gap: Pick<Gap, "code">): boolean => gap.code === "not_synced" || kindOfGap(gap) === "stale"

export const noGaps: ReadonlyArray<Gap> = []
