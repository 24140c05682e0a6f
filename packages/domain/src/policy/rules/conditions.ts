import { mayBeMalware } from "../../intel/malware/malware-facts.ts"
import { memoised } from "../../kernel/memoised.ts"
import type { Finding } from "../../packages/advisories/finding.ts"
import { severityBands } from "../../packages/advisories/severity.ts"
import { type Ecosystem, findEcosystem, normaliseName } from "../../packages/ecosystem.ts"
import { isSuspected, type PackageFacts } from "../facts/facts.ts"
import { compileGlobs } from "./glob.ts"
import type { Conditions } from "./rule.ts"

/** Undefined when the fact is unknown. */
type Truth = boolean | undefined

type Wanted = Required<Conditions>
type FindingCondition = "min_cvss" | "min_epss" | "actively_exploited" | "fix_available"
type PlaceCondition = "dev" | "direct"
type PackageCondition = Exclude<keyof Wanted, FindingCondition | PlaceCondition>

const ifKnown = <Fact>(fact: Fact | undefined, test: (fact: Fact) => boolean): Truth =>
  fact === undefined ? undefined : test(fact)

const seenOrUnknown = (malware: PackageFacts["malware"], seen: boolean): Truth =>
  seen || (malware?.inspected ? false : undefined)

const anyWord = (wanted: ReadonlyArray<string>): ((words: ReadonlyArray<string>) => boolean) => {
  const lowerCase = new Set(
    wanted.map((word) =>
      word
        .trim()
        .toLowerCase()
        .replace(/[\s-]+/g, "_"),
    ),
  )
  return (words) => words.some((word) => lowerCase.has(word.toLowerCase()))
}

/** As `anyWord`, and `network` also stands for `network.client`, as `T1059` does for `T1059.004`. */
const anyOrBelow = (wanted: ReadonlyArray<string>): ((ids: ReadonlyArray<string>) => boolean) => {
  const isWanted = anyWord(wanted)
  return (ids) => isWanted(ids.flatMap((id) => [id, id.replace(/\..*/, "")]))
}

export const ecosystemsOf = (names: ReadonlyArray<string>): ReadonlySet<string> =>
  new Set(names.map((name) => findEcosystem(name) ?? name.trim().toLowerCase()))

/** Name patterns are normalised as each ecosystem normalises names, and compiled on first use for that ecosystem. */
const anyPattern = (patterns: ReadonlyArray<string>): ((facts: PackageFacts) => boolean) => {
  const matcherFor = memoised(Number.POSITIVE_INFINITY, (ecosystem: Ecosystem | undefined) =>
    compileGlobs(patterns.map((pattern) => normaliseName(ecosystem, pattern))),
  )
  return ({ knownEcosystem, name }) => matcherFor(knownEcosystem)(name)
}

const packageTests: { readonly [Name in PackageCondition]: (wanted: Wanted[Name]) => (facts: PackageFacts) => Truth } =
  {
    ecosystems: (names) => {
      const wanted = ecosystemsOf(names)
      return ({ ecosystem }) => wanted.has(ecosystem)
    },
    malware_verdicts: (verdicts) => (facts) =>
      (facts.malware !== null && verdicts.includes(facts.malware.verdict)) ||
      (verdicts.includes("MALICIOUS") && mayBeMalware(facts)),
    min_confidence: (wanted) => {
      const fraction = wanted > 1 ? wanted / 100 : wanted
      return (facts) => (facts.malware !== null && facts.malware.confidence >= fraction) || mayBeMalware(facts)
    },
    threat_types: (types) => {
      const isWanted = anyWord(types)
      return (facts) =>
        (facts.malware !== null && isWanted([facts.malware.threatType])) ||
        (mayBeMalware(facts) && isWanted(["malware"]))
    },
    signals: (signals) => {
      const isWanted = anyOrBelow(signals)
      return ({ malware }) => seenOrUnknown(malware, isWanted(malware?.signals ?? []))
    },
    mitre_techniques: (techniques) => {
      const isWanted = anyOrBelow(techniques)
      return ({ malware }) => seenOrUnknown(malware, isWanted(malware?.techniques ?? []))
    },
    compromised_within_days: (limit) => (facts) =>
      ifKnown(facts.daysSinceCompromise, (days) => days !== null && days <= limit),
    max_age_hours: (limit) => (facts) =>
      (facts.minAgeHours ?? Number.NEGATIVE_INFINITY) >= limit
        ? false
        : ifKnown(facts.ageHours, (hours) => hours !== null && hours < limit),
    max_ps_oss_score: (limit) => (facts) => ifKnown(facts.psOssScore, (score) => score <= limit),
    license_categories: (categories) => {
      const isWanted = anyWord(categories)
      return (facts) => ifKnown(facts.licenseCategory, (category) => isWanted([category]))
    },
    has_install_script: (wanted) => (facts) => ifKnown(facts.hasInstallScript, (has) => has === wanted),
    typosquat: (wanted) => (facts) => ifKnown(facts.typosquat, (is) => is === wanted),
    // Stale data satisfies both `true` and `false`, so that it does not switch off a rule meant for checked packages.
    unchecked: (wanted) => (facts) =>
      wanted ? facts.unchecked !== null || Boolean(facts.gaps?.length) : facts.unchecked === null,
    name_patterns: anyPattern,
    except_name_patterns: (patterns) => {
      const isExempt = anyPattern(patterns)
      return (facts) => !isExempt(facts)
    },
  }

/** Without a score, a severity label still settles every threshold that lies outside its band. */
const reachesCvss = ({ cvss, severity, malware }: Finding, minimum: number): Truth => {
  if (cvss !== null) return cvss >= minimum
  if (severity === null || malware) return undefined
  const [lowest, highest] = severityBands[severity]
  return lowest >= minimum ? true : highest < minimum ? false : undefined
}

type FindingTest = (finding: Finding, facts: PackageFacts) => Truth

const findingTests: { readonly [Name in FindingCondition]: (wanted: Wanted[Name]) => FindingTest } = {
  min_cvss: (minimum) => (finding) => reachesCvss(finding, minimum),
  min_epss: (minimum) => (finding) => (finding.epss === null ? undefined : finding.epss >= minimum),
  actively_exploited: (wanted) => (finding, facts) =>
    finding.exploited || facts.exploitationKnown ? finding.exploited === wanted : undefined,
  fix_available: (wanted) => (finding) => (finding.fixedVersion !== null) === wanted,
}

/** Malware runs wherever it is installed, so its place in the project is treated as unknown and excuses nothing. */
const placeTest =
  (name: PlaceCondition) =>
  (wanted: boolean) =>
  (facts: PackageFacts): Truth =>
    isSuspected(facts) ? undefined : ifKnown(facts[name], (is) => is === wanted)

const placeTests = { dev: placeTest("dev"), direct: placeTest("direct") }

interface Named<Test> {
  readonly name: string
  readonly test: Test
}

const given = <Name extends keyof Wanted, Test>(
  tests: { readonly [Key in Name]: (wanted: Wanted[Key]) => Test },
  conditions: Partial<Wanted>,
): ReadonlyArray<Named<Test>> => {
  const found: Array<Named<Test>> = []
  for (const name in tests) {
    const wanted = conditions[name]
    if (wanted !== undefined) found.push({ name, test: tests[name](wanted) })
  }
  return found
}

/** A rule's conditions, of which none is false. They all hold when `unknown` is empty. */
export interface ConditionsMatch {
  readonly unknown: ReadonlyArray<string>
  /** Conditions on the release's place that are unknown. They hold whatever the rule's `on_unknown` says. */
  readonly assumed: ReadonlyArray<string>
  /** The one finding for which the vulnerability conditions hold. */
  readonly finding?: Finding
}

const none: ReadonlyArray<string> = []

/** The names of the tests whose facts are unknown, or undefined when one is false. */
const runTests = <Subject>(
  tests: ReadonlyArray<Named<(subject: Subject, facts: PackageFacts) => Truth>>,
  subject: Subject,
  facts: PackageFacts,
): ReadonlyArray<string> | undefined => {
  let unknown = none
  for (const { name, test } of tests) {
    const truth = test(subject, facts)
    if (truth === false) return undefined
    if (truth === undefined) unknown = [...unknown, name]
  }
  return unknown
}

export const compileConditions = (conditions: Conditions): ((facts: PackageFacts) => ConditionsMatch | undefined) => {
  const ofPackage = given<PackageCondition, (facts: PackageFacts) => Truth>(packageTests, conditions)
  const ofPlace = given<PlaceCondition, (facts: PackageFacts) => Truth>(placeTests, conditions)
  const ofFinding = given<FindingCondition, FindingTest>(findingTests, conditions)
  return (facts) => {
    if (ofFinding.length > 0 && facts.findings.length === 0) return undefined
    const unknown = runTests(ofPackage, facts, facts)
    if (unknown === undefined) return undefined
    const assumed = runTests(ofPlace, facts, facts)
    if (assumed === undefined) return undefined
    if (ofFinding.length === 0) return { unknown, assumed }
    let possible: ConditionsMatch | undefined
    for (const finding of facts.findings) {
      const open = runTests(ofFinding, finding, facts)
      if (open?.length === 0) return { unknown, assumed, finding }
      if (open !== undefined) possible ??= { unknown: [...unknown, ...open], assumed, finding }
    }
    return possible
  }
}
