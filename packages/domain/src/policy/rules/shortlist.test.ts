import fc from "fast-check"
import { expect, it } from "vitest"
import { findEcosystem, normaliseName } from "../../packages/ecosystem.ts"
import { compileConditions } from "./conditions.ts"
import { Conditions } from "./rule.ts"
import { shortlist } from "./shortlist.ts"

const text = (letters) => fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 4 })
const ecosystem = fc.constantFrom("npm", "pypi", "cargo", "hex")

const samples = {
  ecosystems: fc.array(ecosystem, { minLength: 1 }),
  name_patterns: fc.array(text("aB_-*? "), { minLength: 1, maxLength: 3 }),
  except_name_patterns: fc.constant(["a*"]),
  malware_verdicts: fc.subarray(["MALICIOUS", "SUSPECT", "CLEAN"], { minLength: 1 }),
  signals: fc.constant(["network"]),
  threat_types: fc.constant(["malware"]),
  mitre_techniques: fc.constant(["T1059"]),
  license_categories: fc.constant(["copyleft"]),
}
const valuesOf = (name) => samples[name] ?? (/^m(in|ax)_|_days$/.test(name) ? fc.constantFrom(0, 1) : fc.boolean())

/** Few conditions to a rule, so that many rules fit. */
const conditions = fc
  .tuple(fc.subarray(["ecosystems", "name_patterns"]), fc.subarray(Object.keys(Conditions.fields), { maxLength: 2 }))
  .chain((names) => fc.record(Object.fromEntries(names.flat().map((name) => [name, valuesOf(name)]))))

const release = fc
  .record({
    spelt: ecosystem,
    name: text("abB_-"),
    findings: fc.constantFrom(
      [],
      [{ cvss: 9, epss: null, fixedVersion: null }],
      [{ malware: true, undetermined: true }],
    ),
    malware: fc.constantFrom(null, { verdict: "SUSPECT", confidence: 1, threatType: "malware" }),
    unchecked: fc.constantFrom(null, "not synced"),
  })
  .map(({ spelt, name, ...rest }) => {
    const knownEcosystem = findEcosystem(spelt)
    return { ...rest, knownEcosystem, ecosystem: knownEcosystem ?? spelt, name: normaliseName(knownEcosystem, name) }
  })

it("never leaves out a rule that fits, or that hangs on an unknown fact", () => {
  const many = { minLength: 20, maxLength: 40 }
  fc.assert(
    fc.property(fc.array(conditions, many), fc.array(release, many), (drafts, releases) => {
      const items = drafts.map((draft) => ({ rule: { conditions: draft }, fit: compileConditions(draft) }))
      const candidates = shortlist(items)
      for (const facts of releases) {
        const fitting = (list) => list.filter(({ fit }) => fit(facts)).map((item) => items.indexOf(item))
        expect(fitting(candidates(facts))).toEqual(fitting(items))
      }
    }),
  )
})
