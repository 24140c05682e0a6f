import { compilePolicy, decide } from "@glacis/domain/policy/decide"
import { compileGlob } from "@glacis/domain/policy/rules/glob"
import fc from "fast-check"
import { expect, it } from "vitest"

const { constantFrom: oneOf, record, array, boolean } = fc
const now = 1000
const actions = ["allow", "audit", "warn", "require_approval", "block"]
const cascade = { userId: "mine", deviceId: "mine", teamIds: ["mine"] }

const anEntry = record({
  id: fc.uuid(),
  targetKind: oneOf("package", "package", "package", "openvsx"),
  ecosystem: oneOf("PyPI", "pypi", "npm", null),
  packageName: oneOf("My.Lib", "my_lib", "my-lib", "other"),
  version: oneOf(null, null, "1.0", "1.0.0", "2.0"),
  scope: oneOf("endpoint", "user", "team", "org"),
  scopeRef: oneOf("mine", "mine", "theirs"),
  verdict: oneOf("allow", "block"),
  overridable: oneOf(true, true, true, false),
  maliciousOverrideAck: boolean(),
  expiresAt: oneOf(null, null, now + 1, now),
  accepted: oneOf(
    { findings: [], exploited: [] },
    { findings: ["A"], exploited: [] },
    { findings: ["A", "B"], exploited: ["A"] },
    { findings: ["A", "B"], exploited: ["A", "B"] },
  ),
})

const aRule = record({
  rule_id: fc.uuid(),
  name: fc.constant("rule"),
  action: oneOf(...actions),
  priority: fc.nat(3),
  enabled: oneOf(true, true, false),
  on_unknown: oneOf("skip", "match"),
  conditions: record(
    {
      malware_verdicts: oneOf(["MALICIOUS"], ["SUSPECT"]),
      max_age_hours: oneOf(48),
      min_cvss: oneOf(5, 9),
      actively_exploited: boolean(),
    },
    { requiredKeys: [] },
  ),
})

const someFacts = record({
  verdict: oneOf(null, "MALICIOUS", "SUSPECT", "CLEAN"),
  ageHours: oneOf(undefined, 1, 100),
  findings: array(record({ id: oneOf("A", "B"), aliases: oneOf([]), cvss: oneOf(3, 7, 9.8), exploited: boolean() }), {
    maxLength: 3,
  }),
}).map(({ verdict, ...rest }) => ({
  targetKind: "package",
  ecosystem: "PyPI",
  knownEcosystem: "PyPI",
  name: "my-lib",
  version: "1.0",
  malware: verdict && { verdict },
  unchecked: null,
  exploitationKnown: true,
  ...rest,
}))

const world = record({
  entries: array(anEntry, { maxLength: 14, size: "max" }),
  rules: array(aRule, { maxLength: 5 }),
  facts: someFacts,
})
const judge = ({ rules, entries, facts }) => decide(compilePolicy(rules, entries), cascade, facts, now)
const holds = (property, ...more) => fc.assert(fc.property(world, ...more, property), { numRuns: 1500 })

const applies = (entry) =>
  entry.targetKind === "package" &&
  entry.packageName !== "other" &&
  (entry.ecosystem === null ? entry.verdict === "block" : entry.ecosystem !== "npm") &&
  entry.version !== "2.0" &&
  (entry.scope === "org" || entry.scopeRef === "mine") &&
  entry.expiresAt !== now

const ruleMatches = ({ enabled, on_unknown, conditions: c }, { malware, ageHours, findings }) =>
  enabled &&
  (c.malware_verdicts === undefined || c.malware_verdicts.includes(malware?.verdict)) &&
  (c.max_age_hours === undefined || (ageHours === undefined ? on_unknown === "match" : ageHours < 48)) &&
  ((c.min_cvss === undefined && c.actively_exploited === undefined) ||
    findings.some(
      ({ cvss, exploited }) => cvss >= (c.min_cvss ?? 0) && exploited === (c.actively_exploited ?? exploited),
    ))

/** Under allows, a rule still decides through age that none of them saw, or through a finding that none accepted. */
const outlives = (rule, allows, facts) => {
  const { max_age_hours, min_cvss, actively_exploited } = rule.conditions
  if (max_age_hours !== undefined && allows.every(({ version }) => version === null)) return true
  const knows = (what, { id }) => allows.some(({ accepted }) => accepted[what].includes(id))
  const findings = facts.findings.filter(
    (finding) => !knows("findings", finding) || (actively_exploited && !knows("exploited", finding)),
  )
  return (min_cvss ?? actively_exploited) !== undefined && ruleMatches(rule, { ...facts, findings })
}

/** The steps of the cascade, written the slow and obvious way. */
const naiveAction = ({ rules, entries, facts }) => {
  const verdict = facts.malware?.verdict
  const live = entries
    .filter(applies)
    .filter(
      (entry) =>
        entry.verdict === "block" || verdict !== "MALICIOUS" || (entry.version !== null && entry.maliciousOverrideAck),
    )
    .filter((entry) => entry.verdict === "block" || verdict !== "SUSPECT" || entry.version !== null)
  const groups = [
    live.filter((entry) => !entry.overridable),
    ...["endpoint", "user", "team", "org"].flatMap((scope) => [
      live.filter((entry) => entry.scope === scope && entry.version !== null),
      live.filter((entry) => entry.scope === scope),
    ]),
  ]
  const blocking = groups.findIndex((group) => group.some((entry) => entry.verdict === "block"))
  // Within a group, block wins; but an exact allow and the allows of narrower scopes come before it.
  const allows = (blocking < 0 ? groups : groups.slice(0, blocking)).flat()
  if (blocking >= 0 && allows.length === 0) return "block"
  const deciding = rules.filter(
    (rule) => ruleMatches(rule, facts) && (allows.length === 0 || outlives(rule, allows, facts)),
  )
  return actions.findLast((action) => deciding.some((rule) => rule.action === action)) ?? "allow"
}

it("agrees with a naive model, and lists the matching rules even when an entry decides", () => {
  holds((given) => {
    const { action, matchingRules } = judge(given)
    expect(action).toBe(naiveAction(given))
    expect(new Set(matchingRules)).toEqual(new Set(given.rules.filter((rule) => ruleMatches(rule, given.facts))))
  })
})

it("holds a blocking floor against everything", () => {
  holds((given, entry) => {
    const floor = { ...entry, verdict: "block", overridable: false, packageName: "My_Lib", expiresAt: null }
    fc.pre(applies(floor))
    expect(judge({ ...given, entries: [...given.entries, floor] })).toMatchObject({
      action: "block",
      decidedBy: { kind: "floor" },
    })
  }, anEntry)
})

it("does not depend on the order of rules or entries", () => {
  holds(
    (given, keys) => {
      const shuffled = (items) =>
        items
          .map((item, index) => [keys[index], item])
          .sort(([a], [b]) => a - b)
          .map(([, item]) => item)
      expect(judge({ ...given, rules: shuffled(given.rules), entries: shuffled(given.entries) })).toEqual(judge(given))
    },
    array(fc.nat(), { minLength: 14, maxLength: 14 }),
  )
})

it("never loosens when a block is added", () => {
  holds(
    (given, entry, rule) => {
      const strength = (changes) => actions.indexOf(judge({ ...given, ...changes }).action)
      expect(strength({ entries: [...given.entries, { ...entry, verdict: "block" }] })).toBeGreaterThanOrEqual(
        strength({}),
      )
      expect(strength({ rules: [...given.rules, { ...rule, action: "block" }] })).toBeGreaterThanOrEqual(strength({}))
    },
    anEntry,
    aRule,
  )
})

it("never lets a wildcard allow admit malware", () => {
  holds((given, rule) => {
    const rules = [
      { ...rule, enabled: true, action: "block", conditions: { malware_verdicts: ["MALICIOUS"] } },
      ...given.rules,
    ]
    const entries = given.entries.map((entry) => ({ ...entry, version: null }))
    expect(judge({ rules, entries, facts: { ...given.facts, malware: { verdict: "MALICIOUS" } } }).action).toBe("block")
  }, aRule)
})

it("matches globs as the equivalent regular expression does", () => {
  const over = (...characters) => fc.string({ unit: oneOf(...characters), maxLength: 7 })
  const property = fc.property(over("a", "/", "*", "?"), over("a", "b", "/"), (pattern, text) => {
    expect(compileGlob(pattern)(text)).toBe(
      new RegExp(`^${pattern.replaceAll("?", ".").replaceAll("*", ".*")}$`).test(text),
    )
  })
  fc.assert(property, { numRuns: 2000 })
})
