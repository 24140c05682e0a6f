import { expect, it } from "vitest"
import { attributionsOf } from "./ai-attribution.ts"

const judge = (text, role = "finder") =>
  attributionsOf([{ text, role }])
    .map(({ provider, tier, program }) => [provider, tier, program].filter(Boolean).join(" "))
    .join(", ")

it.each([
  ["Google Big Sleep", "google 3 big_sleep"],
  ["The flaw was found by XBOW (https://xbow.example)", "xbow 3"],
  ["Separately discovered by both XBOW and A. Finder", "xbow 3"],
  ["Claude Opus 4.6", "anthropic 3"],
  ["Claude (Anthropic)", "anthropic 3"],
  ["OpenAI Aardvark", "openai 3 aardvark"],
  ["A. Finder, with assistance from Google Big Sleep", "google 2 big_sleep"],
  ["A. Finder (Acme in collaboration with Claude and Anthropic Research)", "anthropic 2"],
  ["A. Finder using Claude", "anthropic 2"],
  ["A. Finder (GPT-5)", "openai 2"],
  ["A. Finder in collaboration with OpenAI Codex", "openai 2"],
  ["A. Finder (Anthropic)", "anthropic 1"],
  ["A. Finder, Project Glasswing", "anthropic 1 glasswing"],
  ["A. Finder of XBOW", "xbow 1"],
  ["A. Finder / Aisle Research", "aisle 1"],
  ["Claude Exemple (Anthropic)", "anthropic 1"],
  ["Marie Claude, Anthropic", "anthropic 1"],
  ["Claude Exemple", ""],
  ["Jean-Claude Exemple", ""],
  ["Claude", ""],
  ["A. Finder with Claude de Exemple", ""],
  ["A. Finder, assisted by Claude Exemple", ""],
  ["A. Finder of Google", ""],
  ["A. Finder with Microsoft", ""],
  ["aardvark", ""],
  ["The Philanthropic Trust of Paisley", ""],
])("%s", (text, expected) => expect(judge(text)).toBe(expected))

it("takes a tool for an assistant, and ignores who wrote the fix", () => {
  expect(judge("Claude Code", "tool")).toBe("anthropic 2")
  expect(judge("Claude Code", "remediation developer")).toBe("")
})

it("gives each provider its strongest credit, strongest first", () => {
  const credits = ["A (Aisle Research)", "B (Anthropic)", "C using Claude Code"].map((text) => ({ text, role: null }))
  expect(attributionsOf(credits)).toMatchObject([
    { provider: "anthropic", tier: 2, chain: ["A (Aisle Research)", "B (Anthropic)", "C", "Claude Code"] },
    { provider: "aisle", tier: 1 },
  ])
})

it("keeps brackets whole in the chain", () => {
  const text = "T. D. (Calif.io in collaboration with Claude and Anthropic Research)"
  expect(attributionsOf([{ text, role: "finder" }])[0].chain).toEqual([
    "T. D. (Calif.io)",
    "Claude and Anthropic Research",
  ])
})
