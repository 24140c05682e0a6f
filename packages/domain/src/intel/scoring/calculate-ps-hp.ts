import { Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { internalPolicy } from "../../kernel/internal/policy.ts"
import { visibleFrom } from "../../kernel/shaping/visibility.ts"
import { Text } from "../../kernel/text.ts"
import { productWord } from "../cve/cpe.ts"
import { ByName, Count, Cvss, Probability, YesOrNo } from "./calculator-fields.ts"
import { ExploitStatus, weighPsHp } from "./formulas/ps-hp.ts"
import { weights } from "./formulas/weights.ts"
import { scoreFields, toScoreView } from "./ps-hp-view.ts"
import { WatchlistStore } from "./watchlist.ts"

const Name = Schema.optionalKey(Text(200))

export const calculateScore = useCase({
  name: "calculateScore",
  summary: "Calculate PS-HP from given inputs",
  policy: internalPolicy(),
  input: Schema.Struct({
    cvss: Cvss,
    epss: Probability,
    in_kev: YesOrNo,
    has_ransomware: YesOrNo,
    exploit_status: Schema.optionalKey(ExploitStatus),
    vendor: Name,
    product: Name,
    github_repositories: Count,
    github_stars: Count,
    github_forks: Count,
    bugbounty_reports: Count,
  }),
  output: Schema.Struct({ ...scoreFields, ...visibleFrom("internal", { weights: ByName(Schema.Finite) }) }),
  run: Effect.fnUntraced(function* (input, { caller }) {
    const watchlistStore = yield* WatchlistStore
    const { vendor, product = "", github_repositories, github_stars, github_forks } = input
    const named = vendor ? [{ vendor: productWord(vendor), product: productWord(product) }] : []
    const [watched] = (yield* watchlistStore.current).matching(named)
    const [stars, forks] = [github_stars ?? 0, github_forks ?? 0]
    const rated = weighPsHp({
      cvss: input.cvss,
      epss: input.epss,
      inKev: input.in_kev,
      ransomware: input.has_ransomware,
      exploitStatus: input.exploit_status,
      enterpriseWeight: vendor ? (watched?.risk_weight ?? 0) : undefined,
      github:
        (github_repositories ?? github_stars ?? github_forks) === undefined
          ? undefined
          : { repositories: github_repositories ?? Number(stars + forks > 0), stars, forks },
      bugBountyReports: input.bugbounty_reports,
    })
    return { ...toScoreView({ rated, watched }, caller.audience), weights: weights.psHp }
  }),
})
