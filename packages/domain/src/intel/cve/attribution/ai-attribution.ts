import type { Credit } from "../cve.ts"
import { type AiName, aiNames, type Program, type Provider } from "./ai-names.ts"

/** 3: a system is the finder. 2: it assisted a person. 1: only its maker is named. */
export type ConfidenceTier = 1 | 2 | 3

export interface Attribution {
  readonly provider: Provider
  readonly program: Program | null
  readonly tier: ConfidenceTier
  /** From 0 to 1. It ranks credits, and is no probability. */
  readonly score: number
  readonly credit: string
  /** Who took part in the finding, in the order of the credits. */
  readonly chain: ReadonlyArray<string>
}

const isAboutFinding = ({ role }: Credit): boolean => !/^(remediation|coordinator|sponsor)/.test(role ?? "")

const assistance = /\b(?:assist\w*|help(?:ed)?|aided|using|via|with|powered by)\b/i

const tierOf = ({ kind }: AiName, { text, role }: Credit, position: number): ConfidenceTier => {
  if (kind === "firm") return 1
  const [before, after] = [text.slice(0, position), text.slice(position)]
  const isInPersonsBrackets = /\p{L}\s*\([^)]*$/u.test(before) && !/^(?:google|openai|anthropic)\s*\($/i.test(before)
  return role === "tool" || assistance.test(before) || /^\S+[ -]assisted/i.test(after) || isInPersonsBrackets ? 2 : 3
}

const baseScores: Readonly<Record<ConfidenceTier, number>> = { 1: 30, 2: 60, 3: 90 }

const scoreOf = (tier: ConfidenceTier, program: Program | null, { role }: Credit): number =>
  (baseScores[tier] + (program === null ? 0 : 5) + (role === "finder" ? 5 : 0)) / 100

const partners = /,?\s+(?:in collaboration with|with (?:the )?(?:assistance|help) (?:from|of)|assisted by|using)\s+/i

/** The parties in a credit. Splitting "A (Firm using Claude)" leaves unbalanced brackets, which are repaired. */
const partiesIn = ({ text }: Credit): ReadonlyArray<string> =>
  text.split(partners).map((party) => party.replace(/\([^)]*$/, "$&)").replace(/^([^(]*)\)/, "$1"))

const mentionsIn = (credit: Credit) =>
  aiNames.flatMap((name) => {
    const position = credit.text.search(name.pattern)
    if (position < 0 || name.needs?.test(credit.text) === false) return []
    return { ...name, credit, tier: tierOf(name, credit, position) }
  })

/** What a CVE's credits say about AI: the strongest claim for each provider, strongest first. */
export const attributionsOf = (credits: ReadonlyArray<Credit>): ReadonlyArray<Attribution> => {
  const finders = credits.filter(isAboutFinding)
  const mentions = finders.flatMap(mentionsIn).sort((a, b) => b.tier - a.tier)
  const chain = [...new Set(finders.flatMap(partiesIn))]
  return mentions
    .filter((mention) => mention === mentions.find(({ provider }) => provider === mention.provider))
    .map(({ provider, tier, credit }) => {
      const program = mentions.find((other) => other.provider === provider && other.program)?.program ?? null
      return { provider, program, tier, score: scoreOf(tier, program, credit), credit: credit.text, chain }
    })
}
