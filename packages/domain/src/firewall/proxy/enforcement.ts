import { Effect } from "effect"
import { type DomainError, Unavailable } from "../../kernel/errors.ts"
import { sampleGap } from "../../policy/gaps/feed-gaps.ts"
import { remedyOf } from "../../policy/gaps/gaps.ts"
import { PackageIndexes, type ProxiedPackage } from "./package-index.ts"
import type { PackageVerdicts, ReleaseFile, VerdictQuery, VerdictSource } from "./verdicts.ts"
import type { Incident } from "./wording.ts"

/** How a proxy gets and reports verdicts: all that differs between the server, `glacis run` and `glacis system`. */
export interface Enforcement<R = never> {
  readonly verdictSource: VerdictSource<R>
  /** Without a verdict, or without the feeds that it needs, pass with a notice instead of refusing. */
  readonly failOpen: boolean
  /** Loads in one go what the verdicts on these packages will need. */
  readonly expect?: (keys: ReadonlyArray<ProxiedPackage>) => Effect.Effect<unknown, DomainError, R>
  readonly onIncident?: (incident: Incident) => void
  readonly onCaveat?: (caveat: string) => void
}

const unjudged = (cause: string): PackageVerdicts => ({
  rulings: [],
  sample_data: false,
  caveat: `failing open, so nothing is checked: ${cause}`,
  exception_scope: "user",
})

/** Without real advisories no release of the ecosystem can pass, and a client is told that once. */
const lackOfData = ({ sample_data, gaps }: PackageVerdicts) =>
  sample_data ? sampleGap : gaps?.find(({ code }) => code === "not_synced")

/** The one place that decides what happens when there is no verdict to rely on. */
export const consult = <R>(
  { failOpen, onCaveat }: Enforcement<R>,
  asking: Effect.Effect<PackageVerdicts, DomainError, R>,
): Effect.Effect<PackageVerdicts, DomainError, R> =>
  asking.pipe(
    Effect.flatMap((verdicts) => {
      const gap = lackOfData(verdicts)
      if (gap === undefined) return Effect.succeed(verdicts)
      if (!failOpen) return Effect.fail(new Unavailable({ detail: `${gap.reason}. ${remedyOf(gap)}` }))
      return Effect.succeed({ ...verdicts, caveat: `failing open: ${gap.reason}` })
    }),
    Effect.catchTag("Unavailable", ({ detail, cause }) =>
      failOpen
        ? Effect.succeed(unjudged(detail))
        : Effect.fail(new Unavailable({ detail: `Glacis cannot judge packages: ${detail}`, cause })),
    ),
    Effect.tap(({ caveat }) => Effect.sync(() => caveat !== null && onCaveat?.(caveat))),
  )

export const ask = Effect.fnUntraced(function* <R>(
  enforcement: Enforcement<R>,
  how: keyof VerdictSource,
  key: ProxiedPackage,
  files: ReadonlyArray<ReleaseFile>,
  listingRevision?: string,
) {
  const packageIndexes = yield* PackageIndexes
  const registry = packageIndexes.ownRegistryOf(key)
  const query: VerdictQuery = { ...key, offers: files, registry, fail_open: enforcement.failOpen || undefined }
  return yield* consult(enforcement, enforcement.verdictSource[how](query, listingRevision))
})
