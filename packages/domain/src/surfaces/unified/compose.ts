import { Cause, Effect, Predicate, Result } from "effect"
import type { BundleTier } from "../../kernel/access/bundle.ts"
import type { Unavailable } from "../../kernel/errors.ts"
import { type Audience, reaches } from "../../kernel/shaping/tier.ts"
import { visibilityOf } from "../../kernel/shaping/visibility.ts"
import { toInstant } from "../../kernel/text.ts"
import type { BlockUnavailable, Composed } from "./blocks/block.ts"
import { BlockTimeout } from "./blocks/block-timeout.ts"
import { campaignBlock } from "./blocks/campaign.ts"
import { exploitationBlock } from "./blocks/exploitation.ts"
import { licensingBlock } from "./blocks/licensing.ts"
import { malwareBlock } from "./blocks/malware.ts"
import { vulnerabilitiesBlock } from "./blocks/vulnerabilities.ts"
import type { BundleLicence } from "./bundle-access.ts"
import { type Envelope, loadedOf } from "./envelope.ts"
import { type BlockName, type Blocks, Expanded } from "./expanded.ts"
import type { PackageSubject } from "./subject.ts"

const all = {
  vulnerabilities: vulnerabilitiesBlock,
  malware: malwareBlock,
  exploitation: exploitationBlock,
  campaign: campaignBlock,
  licensing: licensingBlock,
}

type Composer<Block> = (
  subject: PackageSubject,
  tier: BundleTier,
) => Effect.Effect<
  Composed<Block>,
  BlockUnavailable | Unavailable | Cause.TimeoutError,
  Effect.Services<ReturnType<(typeof all)[BlockName]>>
>

const composers: { readonly [Name in BlockName]: Composer<Blocks[Name]> } = all

/** Gives the block, or the code that says why there is none. Nothing that happens in one block reaches another. */
const attempt = Effect.fnUntraced(function* (name: BlockName, subject: PackageSubject, tier: BundleTier) {
  const compose: Composer<Blocks[BlockName]> = composers[name]
  const failed = (cause: unknown) =>
    Effect.andThen(Effect.logError(`The ${name} block failed`, cause), Effect.fail("failed"))
  return yield* compose(subject, tier).pipe(
    Effect.timeout(yield* BlockTimeout),
    Effect.catchTags({
      BlockUnavailable: () => Effect.fail("unavailable"),
      TimeoutError: () => Effect.fail("timeout"),
      Unavailable: failed,
    }),
    Effect.catchDefect((defect) => failed(Cause.die(defect))),
    Effect.mapError((reason) => `${name}_intelligence_${reason}`),
    Effect.result,
  )
})

/** A block is as fresh as the oldest of its sources. */
const disclose = ({ feeds, findings = new Map(), notes = [] }: Composed<unknown>, { coverage }: PackageSubject) => {
  const dated = new Map([...loadedOf(coverage, feeds), ...findings])
  const times = [...dated.values()].filter(Predicate.isNotUndefined)
  return {
    sources: [...dated.keys(), ...(coverage.sample && feeds.length > 0 ? ["sample"] : [])].sort(),
    freshness: times.length === 0 ? null : toInstant(Math.min(...times)),
    note: notes.filter(Predicate.isString).join(" "),
  }
}

export interface ExpandedBlocks {
  readonly blocks: ReadonlyArray<BlockName>
  readonly licence: BundleLicence
  readonly audience: Audience
}

/**
 * The licence decides which blocks are composed, and the audience which are visible. A hidden block leaves no trace in
 * the reply.
 */
export const expand = Effect.fnUntraced(function* (base: Envelope, subject: PackageSubject, expansion: ExpandedBlocks) {
  const { blocks, licence, audience } = expansion
  const seen = blocks.filter((name) => reaches(audience, visibilityOf(Expanded.fields[name].ast)?.from ?? "internal"))
  const outcomes = yield* Effect.forEach(
    seen,
    (name) => Effect.map(attempt(name, subject, licence.tier), (outcome) => ({ name, outcome })),
    { concurrency: "unbounded" },
  )
  const errors = outcomes.flatMap(({ name, outcome }) => (Result.isFailure(outcome) ? [[name, outcome.failure]] : []))
  const composed = outcomes.flatMap(({ name, outcome }) =>
    Result.isSuccess(outcome) ? [{ name, block: outcome.success.block, ...disclose(outcome.success, subject) }] : [],
  )
  const noted = composed.filter(({ note }) => note !== "")
  return {
    ...base,
    schema_version: "1.1.0",
    provenance: {
      ...base.provenance,
      block_sources: Object.fromEntries(composed.map(({ name, sources }) => [name, sources])),
      block_freshness: Object.fromEntries(composed.map(({ name, freshness }) => [name, freshness])),
      block_errors: Object.fromEntries(errors),
      ...(noted.length > 0 && { block_notes: Object.fromEntries(noted.map(({ name, note }) => [name, note])) }),
      intel_license: { product: "global_intel", tier: licence.tier, source: licence.source },
    },
    expanded: Object.fromEntries(composed.map(({ name, block }) => [name, block])),
  } satisfies Envelope
})
