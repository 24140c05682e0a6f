import { exitCodeOf } from "@glacis/domain/inventory/scan"
import { strengthOf } from "@glacis/domain/policy/action"
import { compilePolicy, decide } from "@glacis/domain/policy/decide"
import fc from "fast-check"
import { expect, it } from "vitest"
import { reportOn } from "../support/scan-reports.ts"

const { constantFrom: oneOf, record, array, boolean } = fc

const aRule = record({
  rule_id: fc.uuid(),
  name: fc.constant("rule"),
  action: oneOf("allow", "audit", "warn", "require_approval", "block"),
  priority: fc.nat(3),
  enabled: fc.constant(true),
  on_unknown: oneOf("skip", "match"),
  conditions: record(
    {
      dev: boolean(),
      direct: boolean(),
      malware_verdicts: oneOf(["MALICIOUS"], ["SUSPECT"]),
      max_age_hours: oneOf(48),
      min_cvss: oneOf(5, 9),
    },
    { requiredKeys: [] },
  ),
})

const aPlace = record({ dev: oneOf(true, false, undefined), direct: oneOf(true, false, undefined) })

const aRelease = record({
  malware: oneOf(null, null, { verdict: "CLEAN" }),
  namesakeReport: oneOf(undefined, undefined, "MAL-2"),
  ageHours: oneOf(undefined, 1, 100),
  findings: array(record({ id: oneOf("A"), aliases: oneOf([]), cvss: oneOf(3, 7, 9.8) }), { maxLength: 2 }),
}).map((facts) => ({
  targetKind: "package",
  ecosystem: "npm",
  knownEcosystem: "npm",
  name: "lib",
  version: "1.0.0",
  unchecked: null,
  exploitationKnown: true,
  ...facts,
}))

const someMalware = oneOf(
  { malware: { verdict: "MALICIOUS" } },
  { malware: { verdict: "SUSPECT" } },
  { findings: [{ id: "MAL-1", aliases: [], cvss: null, severity: "CRITICAL", malware: true, undetermined: true }] },
)

const floor = {
  id: "floor",
  targetKind: "package",
  ecosystem: "npm",
  packageName: "lib",
  version: null,
  scope: "org",
  scopeRef: null,
  verdict: "block",
  overridable: false,
  expiresAt: null,
}

const judge = (rules, facts, entries = []) => decide(compilePolicy(rules, entries), { teamIds: [] }, facts, 0)

const holds = (property, ...more) =>
  fc.assert(fc.property(array(aRule, { maxLength: 5 }), aRelease, aPlace, ...more, property), { numRuns: 500 })

const withoutPlace = ({ conditions: { dev, direct, ...conditions }, ...rule }) => ({ ...rule, conditions })

it("applies a rule exactly where the known place fits it", () => {
  holds((rules, facts, place) => {
    const fits = ({ conditions }) =>
      ["dev", "direct"].every(
        (name) => [conditions[name], place[name]].includes(undefined) || conditions[name] === place[name],
      )
    expect(judge(rules, { ...facts, ...place }).action).toBe(judge(rules.filter(fits).map(withoutPlace), facts).action)
  })
})

it("is never looser with an unknown place than with a known one", () => {
  holds((rules, facts, place) => {
    const strength = (known) => strengthOf(judge(rules, { ...facts, ...known }).action)
    for (const less of [{}, { dev: place.dev }, { direct: place.direct }])
      expect(strength(less)).toBeGreaterThanOrEqual(strength(place))
  })
})

it("judges malware as if no rule named a place", () => {
  holds((rules, facts, place, malware) => {
    const release = { ...facts, ...malware }
    expect(judge(rules, { ...release, ...place }).action).toBe(judge(rules.map(withoutPlace), release).action)
  }, someMalware)
})

it("holds a floor in every place", () => {
  holds((rules, facts, place) => {
    expect(judge(rules, { ...facts, ...place }, [floor])).toMatchObject({
      action: "block",
      decidedBy: { kind: "floor" },
    })
  })
})

it("lets no rule hide the warning of a public namesake's malware", () => {
  holds((rules, facts, place) => {
    const { action } = judge(rules, { ...facts, ...place, namesakeReport: "MAL-2" })
    expect(strengthOf(action)).toBeGreaterThanOrEqual(strengthOf("warn"))
  })
})

const aVerdict = record({
  action: oneOf("allow", "warn", "require_approval", "block"),
  decided_by: record({ kind: oneOf("rule", "allowlist", "floor"), reason: oneOf("") }),
  mpi: record({ threat_type: oneOf("", "", "malware", "exfiltration") }),
  findings: array(record({ id: oneOf("A"), malware: oneOf(false, false, true) }), { maxLength: 2 }),
  gaps: oneOf([], [], [{ code: "not_synced", reason: "not synced" }], [{ code: "stale_advisories", reason: "stale" }]),
})

it("with --prod drops only development packages, and never malware, a floor or a feed's gap", () => {
  const strictness = { failOn: [], allowStale: false }
  fc.assert(
    fc.property(aVerdict, boolean(), (verdict, isShared) => {
      const project = [{ web: isShared ? ["lib"] : [], tool: ["lib"] }, { lib: verdict }]
      const [whole, prod] = [false, true].map((productionOnly) =>
        reportOn(...project, { dev: ["tool"], productionOnly }),
      )
      const isMalware = verdict.mpi.threat_type !== "" || verdict.findings.some(({ malware }) => malware)
      const stays = isShared || isMalware || (verdict.decided_by.kind === "floor" && verdict.action === "block")
      expect(prod.results.map((result) => result.package).sort()).toEqual(stays ? ["lib", "web"] : ["web"])
      expect([prod.gaps, prod.summary.dev_left_out]).toEqual([whole.gaps, stays ? 1 : 2])
      const ofGaps = verdict.gaps.length > 0 ? 3 : 0
      expect(exitCodeOf(prod, strictness)).toBe(stays ? exitCodeOf(whole, strictness) : ofGaps)
    }),
    { numRuns: 300 },
  )
})
