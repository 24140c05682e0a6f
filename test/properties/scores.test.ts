import { adqe } from "@glacis/domain/intel/scoring/formulas/adqe"
import { ExploitStatus, psHp } from "@glacis/domain/intel/scoring/formulas/ps-hp"
import { psOss } from "@glacis/domain/intel/scoring/formulas/ps-oss"
import { psPhs, psPvs } from "@glacis/domain/intel/scoring/formulas/track-record"
import { weights } from "@glacis/domain/intel/scoring/formulas/weights"
import fc from "fast-check"
import { describe, expect, it } from "vitest"

// Each input is given as the steps that it can take, from the least evidence to the most.
const upTo = (max) => Array.from({ length: 11 }, (_, step) => (max * step) / 10)
const flag = [false, true]
const counts = [0, 1, 2, 5, 40, 300, 1e6]
const finding = (cvss, epss, exploited = false) => ({ cvss, epss, exploited, severity: null })
const findings = [finding(null, null), finding(3, 0.2), finding(9.8, 0.01), finding(5, null, true)]

const release = (inputs) => ({ findings: [], malware: null, unchecked: null, exploitationKnown: true, ...inputs })

const scores = {
  "PS-HP": {
    rate: psHp,
    direction: 1,
    inputs: {
      cvss: upTo(10),
      epss: upTo(1),
      inKev: flag,
      ransomware: flag,
      exploitStatus: ExploitStatus.literals,
      enterpriseWeight: upTo(1),
      github: counts.map((count) => ({ repositories: count, stars: count, forks: count })),
      bugBountyReports: counts,
    },
    extra: { seenByHoneypots: flag },
  },
  "PS-OSS": {
    rate: (inputs) => psOss(release(inputs)),
    direction: -1,
    inputs: {
      typosquat: flag,
      hasInstallScript: flag,
      daysSinceCompromise: [null, 5000, 400, 0],
      ageHours: [1e5, 500, 24, 0],
      licenseCategory: ["permissive", "weak_copyleft", "copyleft", "proprietary"],
    },
    extra: {
      findings: [0, 1, 2, 3, 4].map((count) => findings.slice(0, count)),
      malware: ["CLEAN", "SUSPECT", "MALICIOUS"].map((verdict) => ({ verdict })),
    },
  },
  "PS-PHS": {
    rate: psPhs,
    direction: -1,
    inputs: {
      cves: counts,
      critical: counts,
      exploited: counts,
      ransomware: counts,
      withExploit: counts,
      highestEpss: upTo(1),
      endOfLife: flag,
    },
  },
  "PS-PVS": {
    rate: psPvs,
    direction: 1,
    inputs: {
      cves: counts,
      critical: counts,
      exploited: counts,
      ransomware: counts,
      medianDaysToFix: counts,
      endOfLifeProducts: counts,
    },
  },
  ADQE: {
    rate: adqe,
    direction: 1,
    inputs: {
      hasVersionRanges: flag,
      hasProducts: flag,
      hasCvss: flag,
      hasFix: flag,
      hasCwe: flag,
      descriptionLength: counts,
      references: counts,
    },
  },
}

describe.each(Object.entries(scores))("%s", (_name, { rate, direction, inputs, extra }) => {
  const ladders = Object.entries({ ...inputs, ...extra })
  /** Step -1 is an absent input. */
  const anySteps = fc.tuple(...ladders.map(([, steps]) => fc.integer({ min: -1, max: steps.length - 1 })))
  const at = (chosen) =>
    Object.fromEntries(
      ladders.flatMap(([name, steps], index) => (chosen[index] < 0 ? [] : [[name, steps[chosen[index]]]])),
    )
  const rated = anySteps.filter((chosen) => rate(at(chosen)) !== null)

  it("stays in range, and spans it", () => {
    fc.assert(
      fc.property(rated, (chosen) => {
        const { score, components } = rate(at(chosen))
        return score >= 0 && score <= 100 && Object.values(components).every((part) => part >= 0 && part <= 1)
      }),
    )
    const ends = [ladders.map(() => 0), ladders.map(([, steps]) => steps.length - 1)]
    expect(ends.map((chosen) => rate(at(chosen)).score)).toEqual(direction > 0 ? [0, 100] : [100, 0])
  })

  it("never moves back with more evidence", () => {
    fc.assert(
      fc.property(rated, anySteps, (less, other) => {
        const [before, after] = [less, less.map((step, index) => Math.max(step, other[index]))].map((steps) =>
          rate(at(steps)),
        )
        return direction * (after.score - before.score) >= 0 && (after.tier ?? 0) <= (before.tier ?? 0)
      }),
      { numRuns: 500 },
    )
  })

  it.each(Object.keys(inputs))("reports an absent %s as absent", (missing) => {
    const { [missing]: _dropped, ...others } = at(ladders.map(([name]) => (name in inputs ? 1 : -1)))
    const { absent, components } = rate(others)
    expect(absent.map((name) => components[name])).toEqual([null])
  })
})

it.each(Object.entries(weights))("the weights of %s add up to 1", (_name, table) => {
  expect(Object.values(table).reduce((sum, weight) => sum + weight)).toBeCloseTo(1, 10)
})

it("gives no score where nothing is known", () => {
  const unchecked = psOss(release({ unchecked: "not synced" }))
  expect([psHp({ inKev: false }), psPhs({}), psPvs({}), adqe({}), unchecked]).toEqual([null, null, null, null, null])
})
