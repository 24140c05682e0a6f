import { Schema } from "effect"
import { mayBeMalware } from "../intel/malware/malware-facts.ts"
import { compareText } from "../kernel/text.ts"
import { conventions, Ecosystem, findEcosystem, normaliseName } from "../packages/ecosystem.ts"
import { fallsUnder, sameVersion } from "../packages/versions/version.ts"
import type { PackageFacts, TargetKind } from "./facts/facts.ts"

/** Narrowest first. */
export const Scope = Schema.Literals(["endpoint", "user", "team", "org"])
export type Scope = typeof Scope.Type

/** The ids of the advisories that an allow knew, and of the CVEs among them that were being exploited. */
export interface Accepted {
  readonly findings: ReadonlyArray<string>
  readonly exploited: ReadonlyArray<string>
}

/** An allow or a block of a package, for one scope of the cascade. */
export interface AllowlistEntry {
  readonly id: string
  readonly targetKind: TargetKind
  /** Null, on a block, means every ecosystem. */
  readonly ecosystem: string | null
  readonly packageName: string
  /** Null means every version. */
  readonly version: string | null
  readonly scope: Scope
  readonly scopeRef: string | null
  readonly verdict: "allow" | "block"
  /** False makes the entry a floor. */
  readonly overridable: boolean
  readonly maliciousOverrideAck: boolean
  /** In epoch milliseconds. */
  readonly expiresAt: number | null
  /**
   * What an allow accepts. One stored without a list accepts the findings dated `before` its creation, and one with
   * neither accepts everything.
   */
  readonly accepted?: Accepted | { readonly before: number } | null
}

/** Whose scopes apply, beside the organisation's. */
export interface Cascade {
  readonly userId?: string
  readonly deviceId?: string
  readonly teamIds: ReadonlyArray<string>
}

interface IndexedEntry {
  readonly entry: AllowlistEntry
  readonly coversVersion: (version: string) => boolean
}

const rememberedVersions = 16

/** Parsing two versions costs more than the rest of a decision, so an entry remembers its recent answers. */
const versionTest = (
  ecosystem: Ecosystem | undefined,
  { version: named, verdict }: AllowlistEntry,
): IndexedEntry["coversVersion"] => {
  // A block also covers other builds of its version, such as 1.0+cpu. An allow does not: nobody has reviewed those.
  const covers = verdict === "block" ? fallsUnder : sameVersion
  let answers: Map<string, boolean> | undefined
  return (version) => {
    if (named === null || named === version) return true
    const known = answers?.get(version)
    if (known !== undefined) return known
    if (answers === undefined || answers.size >= rememberedVersions) answers = new Map()
    const same = covers(ecosystem && conventions[ecosystem].versions, named, version)
    answers.set(version, same)
    return same
  }
}

/** A tenant's entries by ecosystem (`undefined` for unknown ones) and normalised name, in order of precedence. */
export type EntryIndex = ReadonlyMap<Ecosystem | undefined, ReadonlyMap<string, ReadonlyArray<IndexedEntry>>>

export const indexEntries = (entries: ReadonlyArray<AllowlistEntry>): EntryIndex => {
  const index = new Map<Ecosystem | undefined, Map<string, Array<IndexedEntry>>>()
  for (const entry of entries.toSorted(precedence)) {
    if (entry.ecosystem === null && entry.verdict === "allow") continue
    const ecosystems = entry.ecosystem === null ? [...Ecosystem.literals, undefined] : [findEcosystem(entry.ecosystem)]
    for (const ecosystem of ecosystems) {
      const byName = index.get(ecosystem) ?? new Map<string, Array<IndexedEntry>>()
      const name = normaliseName(ecosystem, entry.packageName)
      const named = byName.get(name) ?? []
      named.push({ entry, coversVersion: versionTest(ecosystem, entry) })
      index.set(ecosystem, byName.set(name, named))
    }
  }
  return index
}

export const inCascade = ({ scope, scopeRef }: AllowlistEntry, cascade: Cascade): boolean => {
  if (scope === "org") return true
  if (scope === "team") return scopeRef !== null && cascade.teamIds.includes(scopeRef)
  return scopeRef === (scope === "user" ? cascade.userId : cascade.deviceId)
}

const fits = ({ entry, coversVersion }: IndexedEntry, facts: PackageFacts): boolean =>
  entry.targetKind === facts.targetKind &&
  (facts.knownEcosystem !== undefined ||
    entry.ecosystem === null ||
    entry.ecosystem.toLowerCase() === facts.ecosystem) &&
  coversVersion(facts.version)

/** An old allow must not admit a release that was hijacked after it was written. */
const survivesVerdict = (entry: AllowlistEntry, facts: PackageFacts): boolean => {
  if (entry.verdict === "block") return true
  if (facts.malware?.verdict === "MALICIOUS") return entry.version !== null && entry.maliciousOverrideAck
  return entry.version !== null || !(facts.malware?.verdict === "SUSPECT" || mayBeMalware(facts))
}

const blockFirst = (a: AllowlistEntry, b: AllowlistEntry): number =>
  Number(b.verdict === "block") - Number(a.verdict === "block")

const precedence = (a: AllowlistEntry, b: AllowlistEntry): number =>
  Number(a.overridable) - Number(b.overridable) ||
  (a.overridable ? 0 : blockFirst(a, b)) ||
  Scope.literals.indexOf(a.scope) - Scope.literals.indexOf(b.scope) ||
  Number(a.version === null) - Number(b.version === null) ||
  blockFirst(a, b) ||
  compareText(a.id, b.id)

const noEntries: ReadonlyArray<AllowlistEntry> = []

/**
 * The entries that decide, in order of precedence: floors first, with blocks winning among them; then the narrowest
 * scope, an exact version, and block over allow. If the first is an allow, the allows that follow it up to the next
 * block are returned too, since a finding is accepted when any of them accepts it.
 */
export const decidingEntries = (
  index: EntryIndex,
  cascade: Cascade,
  facts: PackageFacts,
  now: number,
): ReadonlyArray<AllowlistEntry> => {
  const named = index.get(facts.knownEcosystem)?.get(facts.name)
  if (named === undefined) return noEntries
  const applying = named.flatMap((indexed) => {
    const { entry } = indexed
    const isLive = entry.expiresAt === null || entry.expiresAt > now
    return isLive && inCascade(entry, cascade) && fits(indexed, facts) && survivesVerdict(entry, facts) ? [entry] : []
  })
  const firstBlock = applying.findIndex(({ verdict }) => verdict === "block")
  return firstBlock < 0 ? applying : applying.slice(0, Math.max(firstBlock, 1))
}

export const decidingEntry = (...asked: Parameters<typeof decidingEntries>): AllowlistEntry | undefined =>
  decidingEntries(...asked)[0]

export const EntryOutcome = Schema.Literals(["decides", "outranked", "expired", "other_release", "void_for_malware"])

/** Every entry of the cascade that names the package, and what became of it. */
export const weighEntries = (
  index: EntryIndex,
  cascade: Cascade,
  facts: PackageFacts,
  now: number,
): ReadonlyArray<{ readonly entry: AllowlistEntry; readonly outcome: typeof EntryOutcome.Type }> => {
  const deciding = decidingEntry(index, cascade, facts, now)
  const outcomeOf = (indexed: IndexedEntry): typeof EntryOutcome.Type => {
    if (indexed.entry === deciding) return "decides"
    if (!fits(indexed, facts)) return "other_release"
    if ((indexed.entry.expiresAt ?? Number.POSITIVE_INFINITY) <= now) return "expired"
    return survivesVerdict(indexed.entry, facts) ? "outranked" : "void_for_malware"
  }
  return (index.get(facts.knownEcosystem)?.get(facts.name) ?? [])
    .filter(({ entry }) => inCascade(entry, cascade))
    .map((indexed) => ({ entry: indexed.entry, outcome: outcomeOf(indexed) }))
}
