import { Effect, Record as Records, Schema } from "effect"
import { type InputSchema, useCase } from "../../kernel/access/use-case.ts"
import { internalPolicy } from "../../kernel/internal/policy.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { LicenseCategory } from "../../packages/registry/license-category.ts"
import { MalwareVerdict } from "../malware/malware-facts.ts"
import { ByName, between, Count, Cvss, Probability, YesOrNo } from "./calculator-fields.ts"
import { adqe } from "./formulas/adqe.ts"
import { eolRisk } from "./formulas/eol-risk.ts"
import { trustRisks, trustScore } from "./formulas/ps-oss.ts"
import { psPhs, psPvs } from "./formulas/track-record.ts"
import { type ComponentValues, ifKnown } from "./formulas/weigh.ts"
import { weights } from "./formulas/weights.ts"

const Weights = ByName(Schema.Finite)

const Calculation = OpenStruct({
  score: Schema.Finite,
  components: ByName(Schema.NullOr(Schema.Finite)),
  absent_inputs: Schema.Array(Schema.String),
  weights: Weights,
}).annotate({ identifier: "Calculation" })

interface Formula<Input extends InputSchema> {
  readonly name: string
  readonly summary: string
  readonly input: Input
  readonly weights: Readonly<Record<string, number>>
  /** The score when no input is given. */
  readonly neutral: 0 | 100
  readonly calculate: (
    input: Input["Type"],
  ) => { readonly score: number; readonly components: ComponentValues<string> } | null
}

const calculator = <Input extends InputSchema>({ weights: table, neutral, calculate, ...described }: Formula<Input>) =>
  useCase({
    ...described,
    policy: internalPolicy(),
    output: Calculation,
    run: (input) => {
      const result = calculate(input)
      const components = Records.map(table, (_, name) => {
        const component = result?.components[name] ?? null
        return component && Math.round(component * 1000) / 1000
      })
      const absent_inputs = Object.keys(table).filter((name) => components[name] === null)
      return Effect.succeed({ score: result?.score ?? neutral, components, absent_inputs, weights: table })
    },
  })

export const calculatePsOss = calculator({
  name: "calculatePsOss",
  summary: "Calculate PS-OSS, the trust in a release: higher is safer",
  input: Schema.Struct({
    cvss: Cvss,
    epss: Probability,
    actively_exploited: YesOrNo,
    malware_verdict: Schema.optionalKey(MalwareVerdict),
    typosquat: YesOrNo,
    days_since_compromise: between(0),
    age_hours: between(0),
    has_install_script: YesOrNo,
    license_category: Schema.optionalKey(LicenseCategory),
  }),
  weights: weights.psOss,
  neutral: 100,
  calculate: ({ cvss, epss, actively_exploited, ...input }) => {
    const threat = actively_exploited ? 1 : (epss ?? ifKnown(actively_exploited, Number))
    const components = trustRisks(
      ifKnown(cvss, (score) => score / 10),
      threat,
      {
        typosquat: input.typosquat,
        daysSinceCompromise: input.days_since_compromise,
        ageHours: input.age_hours,
        hasInstallScript: input.has_install_script,
        licenseCategory: input.license_category,
      },
    )
    return { score: trustScore(components, input.malware_verdict), components }
  },
})

const trackRecordFields = { cves: Count, critical_cves: Count, exploited_cves: Count, ransomware_cves: Count }

const trackRecordOf = (input: Schema.Struct<typeof trackRecordFields>["Type"]) => ({
  cves: input.cves,
  critical: input.critical_cves,
  exploited: input.exploited_cves,
  ransomware: input.ransomware_cves,
})

export const calculatePsPhs = calculator({
  name: "calculatePsPhs",
  summary: "Calculate PS-PHS, a product's health: higher is healthier",
  input: Schema.Struct({
    ...trackRecordFields,
    cves_with_exploit: Count,
    highest_epss: Probability,
    end_of_life: YesOrNo,
  }),
  weights: weights.psPhs,
  neutral: 100,
  calculate: (input) =>
    psPhs({
      ...trackRecordOf(input),
      withExploit: input.cves_with_exploit,
      highestEpss: input.highest_epss,
      endOfLife: input.end_of_life,
    }),
})

export const calculatePsPvs = calculator({
  name: "calculatePsPvs",
  summary: "Calculate PS-PVS, a vendor's risk: higher is riskier",
  input: Schema.Struct({ ...trackRecordFields, median_days_to_fix: between(0), end_of_life_products: Count }),
  weights: weights.psPvs,
  neutral: 0,
  calculate: (input) =>
    psPvs({
      ...trackRecordOf(input),
      medianDaysToFix: input.median_days_to_fix,
      endOfLifeProducts: input.end_of_life_products,
    }),
})

export const calculateAdqe = calculator({
  name: "calculateAdqe",
  summary: "Calculate ADQE, the quality of an advisory's data: higher is easier to act on",
  input: Schema.Struct({
    has_version_ranges: YesOrNo,
    has_products: YesOrNo,
    has_cvss: YesOrNo,
    has_fix: YesOrNo,
    has_cwe: YesOrNo,
    description_length: Count,
    references: Count,
  }),
  weights: weights.adqe,
  neutral: 0,
  calculate: (input) =>
    adqe({
      hasVersionRanges: input.has_version_ranges,
      hasProducts: input.has_products,
      hasCvss: input.has_cvss,
      hasFix: input.has_fix,
      hasCwe: input.has_cwe,
      descriptionLength: input.description_length,
      references: input.references,
    }),
})

export const calculateEolRisk = calculator({
  name: "calculateEolRisk",
  summary: "Calculate the risk of staying on a release: higher is riskier",
  input: Schema.Struct({
    days_past_eol: between(-100_000, 100_000),
    unfixed_cves: Count,
    worst_cvss: Cvss,
    kev_cves: Count,
    has_replacement: YesOrNo,
  }),
  weights: weights.eolRisk,
  neutral: 0,
  calculate: (input) =>
    eolRisk({
      daysPastEol: input.days_past_eol ?? null,
      unfixedCves: input.unfixed_cves ?? null,
      worstCvss: input.worst_cvss ?? null,
      kevCves: input.kev_cves ?? null,
      hasReplacement: input.has_replacement ?? null,
    }),
})

const publishedWeights = {
  ps_hp: weights.psHp,
  ps_oss: weights.psOss,
  ps_phs: weights.psPhs,
  ps_pvs: weights.psPvs,
  adqe: weights.adqe,
  eol_risk: weights.eolRisk,
}

export const getScoringWeights = useCase({
  name: "getScoringWeights",
  summary: "Show the weights of each score",
  policy: internalPolicy(),
  input: Schema.Struct({}),
  output: OpenStruct(Records.map(publishedWeights, () => Weights)),
  run: () => Effect.succeed(publishedWeights),
})
