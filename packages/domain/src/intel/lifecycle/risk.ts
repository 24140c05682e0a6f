import { Effect, Number as Numbers, Record as Records, Schema, Struct } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { daysBetween } from "../../kernel/days.ts"
import { open, visibleFrom } from "../../kernel/shaping/visibility.ts"
import { eolRisk } from "../scoring/formulas/eol-risk.ts"
import { eolPolicy, loadCveCoverage, loadProduct, slugField } from "./catalogue.ts"
import { isCorrelatable } from "./correlate.ts"
import { LifecycleStore, type OpenFlaws } from "./lifecycle-store.ts"
import { hasEnded, type ReleaseCycle, recommendedRelease, releaseStatus, SupportStatus } from "./product.ts"
import { productFields, toProductFields } from "./views.ts"

const Count = Schema.NullOr(Schema.Int)

const ReleaseRisk = Schema.Struct({
  ...open({
    release: Schema.String,
    status: SupportStatus,
    risk_score: Schema.Finite,
    unfixed_cves: Count,
    undetermined_cves: Count,
    unfixed_kev_cves: Count,
    absent_inputs: Schema.Array(Schema.String),
  }),
  ...visibleFrom("enterprise", { components: Schema.Record(Schema.String, Schema.NullOr(Schema.Finite)) }),
})

const noFlaws: OpenFlaws = { unfixed: 0, undetermined: 0, worstCvss: 0, inKev: 0 }

const daysPastEol = (release: ReleaseCycle, today: string): number | null => {
  const days = release.endsOn === null ? null : daysBetween(release.endsOn, today)
  return hasEnded(release, today) ? Math.max(0, days ?? 0) : days
}

export const getEolRiskScore = useCase({
  name: "getEolRiskScore",
  summary: "Score the risk of staying on each release of a product",
  policy: eolPolicy,
  input: Schema.Struct(slugField),
  output: Schema.Struct({ ...productFields, ...ReleaseRisk.fields, ...open({ releases: Schema.Array(ReleaseRisk) }) }),
  run: Effect.fnUntraced(function* ({ product_slug }) {
    const lifecycleStore = yield* LifecycleStore
    const { product, today } = yield* loadProduct(product_slug)
    const { correlated, kev } = yield* loadCveCoverage(today)
    const byRelease = correlated && isCorrelatable(product) ? yield* lifecycleStore.openFlaws(product.slug) : undefined
    const hasReplacement = recommendedRelease(product, today) !== undefined

    const assess = (release: ReleaseCycle): typeof ReleaseRisk.Type => {
      const flaws = byRelease && (byRelease.get(release.name) ?? noFlaws)
      const [unfixedCves, kevCves] = [flaws?.unfixed ?? null, kev ? (flaws?.inKev ?? null) : null]
      const { score, components } = eolRisk({
        daysPastEol: daysPastEol(release, today),
        unfixedCves,
        worstCvss: flaws?.worstCvss ?? null,
        kevCves,
        hasReplacement,
      })
      return {
        release: release.name,
        status: releaseStatus(release, today),
        risk_score: score,
        unfixed_cves: unfixedCves,
        undetermined_cves: flaws?.undetermined ?? null,
        unfixed_kev_cves: kevCves,
        absent_inputs: Struct.keys(components).filter((name) => components[name] === null),
        components: Records.map(components, (value) => value && Numbers.round(value, 3)),
      }
    }
    // The newest ended release is the one that people are likeliest to be still running.
    const headline = product.releases.find((release) => hasEnded(release, today)) ?? product.releases[0]
    return { ...toProductFields(product), ...assess(headline), releases: product.releases.map(assess) }
  }),
})
