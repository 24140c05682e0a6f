import { expect, it } from "vitest"
import { compileDossier } from "../../packages/advisories/assess.ts"
import { examineRelease } from "./gather-facts.ts"

const now = Date.parse("2026-06-01")
const report = {
  id: "MAL-1",
  aliases: [],
  summary: "",
  published: null,
  cvss: null,
  severity: null,
  malware: true,
  versions: ["1.0.1"],
  ranges: [],
}
const dossier = compileDossier("npm", [report], new Map())
const syncedAt = (time) => ({
  sample: false,
  syncedAt: new Map([
    ["osv-npm", time],
    ["kev", time],
  ]),
})
const factsOf = (request, coverage = syncedAt(now)) =>
  examineRelease(
    { ecosystem: "npm", name: "evil", version: "1.0.1", ...request },
    { coverage, dossier, registry: { standing: "unavailable", unasked: true }, own: undefined },
    now,
  ).facts

it("finds what the dossier says of the release", () => {
  expect(factsOf({})).toMatchObject({ malware: { verdict: "MALICIOUS" }, gaps: [] })
  expect(factsOf({ version: "1.0.0" })).toMatchObject({ malware: null, findings: [], gaps: [], unchecked: null })
})

it.each([
  ["not_synced", { version: "1.0.0" }, { sample: false, syncedAt: new Map() }],
  ["stale_advisories", { version: "1.0.0" }, syncedAt(Date.parse("2026-01-01"))],
  ["no_exact_version", { version: "^2", unpinned: true }, undefined],
  ["no_feed", { target_kind: "agent_skill" }, undefined],
])("reports the gap %s, where finding nothing means nothing", (code, request, coverage) => {
  expect(factsOf(request, coverage)).toMatchObject({ findings: [], gaps: [{ code }] })
})
