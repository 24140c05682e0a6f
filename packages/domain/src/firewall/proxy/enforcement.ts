import { Effect } from "effect"
import { type DomainError, Unavailable } from "../../kernel/errors.ts"
import { sampleGap } from "../../policy/gaps/feed-gaps.ts"
import { remedyOf } from "../../policy/gaps/gaps.ts"
import { PackageIndexes, type ProxiedPackage } from "./package-index.ts"
import type { Offer, Question, Referee, Screening } from "./verdicts.ts"
import type { Incident } from "./wording.ts"

/** What differs between the server's registry, `glacis run` and `glacis system`. All else is in this folder. */
export interface Checkpoint<R = never> {
  readonly referee: Referee<R>
  /** Without a verdict, or without the feeds that it needs, pass with a notice instead of refusing. */
  readonly failOpen: boolean
  /** Loads in one go what the verdicts on these packages will need. */
  readonly expect?: (keys: ReadonlyArray<ProxiedPackage>) => Effect.Effect<unknown, DomainError, R>
  readonly onIncident?: (incident: Incident) => void
  readonly onCaveat?: (caveat: string) => void
}

const unjudged = (cause: string): Screening => ({
  rulings: [],
  sample_data: false,
  caveat: `failing open, so nothing is checked: ${cause}`,
  exception_scope: "user",
})

/** Without real advisories no release of the ecosystem can pass, and a client is told that once. */
const lackOfData = ({ sample_data, gaps }: Screening) =>
  sample_data ? sampleGap : gaps?.find(({ code }) => code === "not_synced")

/** The one place that decides what happens when there is no verdict to rely on. */
export const consult = <R>(
  { failOpen, onCaveat }: Checkpoint<R>,
  asking: Effect.Effect<Screening, DomainError, R>,
): Effect.Effect<Screening, DomainError, R> =>
  asking.pipe(
    Effect.flatMap((screening) => {
      const gap = lackOfData(screening)
      if (gap === undefined) return Effect.succeed(screening)
      if (!failOpen) return Effect.fail(new Unavailable({ detail: `${gap.reason}. ${remedyOf(gap)}` }))
      return Effect.succeed({ ...screening, caveat: `failing open: ${gap.reason}` })
    }),
    Effect.catchTag("Unavailable", ({ detail, cause }) =>
      failOpen
        ? Effect.succeed(unjudged(detail))
        : Effect.fail(new Unavailable({ detail: `Glacis cannot judge packages: ${detail}`, cause })),
    ),
    Effect.tap(({ caveat }) => Effect.sync(() => caveat !== null && onCaveat?.(caveat))),
  )

export const ask = Effect.fnUntraced(function* <R>(
  checkpoint: Checkpoint<R>,
  how: keyof Referee,
  key: ProxiedPackage,
  offers: ReadonlyArray<Offer>,
) {
  const packageIndexes = yield* PackageIndexes
  const registry = packageIndexes.ownRegistryOf(key)
  const question: Question = { ...key, offers, registry, fail_open: checkpoint.failOpen || undefined }
  return yield* consult(checkpoint, checkpoint.referee[how](question))
})
