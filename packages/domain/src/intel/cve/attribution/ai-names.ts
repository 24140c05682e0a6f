import { Schema } from "effect"

export const Provider = Schema.Literals(["anthropic", "openai", "google", "microsoft", "xbow", "aisle"])
export type Provider = typeof Provider.Type

export const Program = Schema.Literals(["big_sleep", "glasswing", "aardvark"])
export type Program = typeof Program.Type

export interface AiName {
  readonly provider: Provider
  readonly program?: Program
  /** A system can find a flaw. A firm, or a programme of one, only employs or equips the finder. */
  readonly kind: "system" | "firm"
  readonly pattern: RegExp
  /** For a name that people and other things have too: the credit must also match this pattern. */
  readonly needs?: RegExp
}

/** "Claude" with no name before or after it. Letter case matters here: it is what tells a name from a word. */
const loneClaude =
  /(?<!\p{L}-|\b(?!Anthropic|Using|With|Via|By)\p{Lu}[\p{L}.]* )\b[Cc]laude\b(?![-.@_]\p{L}| (?:d[eu] |d'|van |von |l[ae] )?(?!Anthropic)\p{Lu})/u

/** Google and Microsoft count through their AI units alone: their staff have always reported flaws. */
export const aiNames: ReadonlyArray<AiName> = [
  {
    provider: "anthropic",
    kind: "system",
    pattern: /\bclaude[ .-](?:code|opus|sonnet|haiku|mythos|security|ai|\d)\b/i,
  },
  {
    provider: "anthropic",
    kind: "system",
    pattern: loneClaude,
    needs: /\banthropic\b|\b(?:using|via|assisted by|assistance (?:of|from)) claude\b/i,
  },
  { provider: "anthropic", kind: "system", pattern: /\bmythos\b/i, needs: /\banthropic\b|\bmythos preview\b/i },
  { provider: "anthropic", program: "glasswing", kind: "firm", pattern: /\bproject glasswing\b/i },
  { provider: "anthropic", program: "glasswing", kind: "firm", pattern: /\bglasswing\b/i, needs: /\banthropic\b/i },
  { provider: "anthropic", kind: "firm", pattern: /\banthropic\b/i },

  { provider: "openai", program: "aardvark", kind: "system", pattern: /\baardvark\b/i, needs: /\bopenai\b/i },
  {
    provider: "openai",
    kind: "system",
    pattern: /\bcodex\b/i,
    needs: /\bopenai\b|\bcodex (?:security|cli)\b|\busing codex\b/i,
  },
  { provider: "openai", kind: "system", pattern: /\bchatgpt\b|\bgpt-?\d[\w.]*/i },
  { provider: "openai", kind: "firm", pattern: /\bopenai\b/i },

  { provider: "google", program: "big_sleep", kind: "system", pattern: /\bbig[ -]?sleep\b/i },
  {
    provider: "google",
    kind: "system",
    pattern: /\bcodemender\b|\bgoogle(?:'s)? gemini\b|\bgemini[ -](?:\d|pro\b|cli\b)/i,
  },
  { provider: "google", kind: "firm", pattern: /\bdeepmind\b/i },

  { provider: "microsoft", kind: "system", pattern: /\b(?:microsoft|security|github) copilot\b/i },
  { provider: "microsoft", kind: "firm", pattern: /\bmicrosoft ai\b/i },

  // The firm and its system share the name. After a person's name it means the employer, and does not match.
  {
    provider: "xbow",
    kind: "system",
    pattern:
      /(?<=^\W*|\b(?:by|both|and|using|via|(?:collaboration|together) with|(?:assistance|help) (?:of|from)) )xbow\b/i,
  },
  { provider: "xbow", kind: "firm", pattern: /\bxbow\b/i },

  { provider: "aisle", kind: "system", pattern: /\baisle(?:'s)? (?:ai|autonomous|analy[sz]er)\b/i },
  { provider: "aisle", kind: "firm", pattern: /\baisle\b/i },
]
