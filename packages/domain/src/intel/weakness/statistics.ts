import { Array as Arrays } from "effect"
import type { Severity } from "../../packages/advisories/severity.ts"
import type { Product } from "../cve/cve.ts"
import { cweNumberOf } from "./catalogues.ts"

/** Entries in each exploit index. */
export interface ExploitCounts {
  readonly metasploit: number
  readonly nuclei: number
  readonly exploitdb: number
  readonly pocInGithub: number
  readonly verified: number
}

/** What the analysis takes from a CVE. */
export interface CountedCve {
  readonly id: string
  /** NVD's own classification. */
  readonly nvdCweIds: ReadonlyArray<string>
  /** That of NVD, the CVE List and KEV together. */
  readonly allCweIds: ReadonlyArray<string>
  readonly publishedOn: string | null
  readonly severity: Severity | null
  readonly cvss: number | null
  readonly epss: number | null
  readonly products: ReadonlyArray<Product>
  readonly kevAddedOn: string | null
  readonly ransomware: boolean
  readonly firstHoneypotOn: string | null
  readonly exploits: ExploitCounts | null
}

export interface ExploitedCve extends Omit<CountedCve, "nvdCweIds" | "allCweIds" | "products"> {
  readonly cwes: ReadonlyArray<string>
}

export interface Spread {
  readonly min: number
  readonly max: number
  readonly mean: number
  readonly median: number
}

/** Of some set of CVEs. Years are those of the CVE ids. */
export interface Counts {
  readonly nvd: number
  readonly kev: number
  readonly nvdByYear: Readonly<Record<string, number>>
}

/** All but `kev` is about the CVEs to which NVD gave the CWE. */
export interface CweFigures extends Counts {
  readonly cvss: Spread | null
  readonly epss: Spread | null
  readonly daysToKev: Spread | null
  readonly exploits: ExploitCounts
  readonly products: number
  readonly vendors: number
  readonly firstSeen: string | null
  readonly lastSeen: string | null
}

export interface CweStatistics {
  readonly generatedAt: string
  /** The sources that had been synced whole. A count from any other means nothing. */
  readonly loaded: ReadonlyArray<string>
  /** The CVEs that have a CWE. */
  readonly classified: Counts
  readonly byCwe: Readonly<Record<string, CweFigures>>
  /** A CVE counts once in a group, however many of the group's CWEs it has. */
  readonly byGroup: Readonly<Record<string, Counts>>
  /** Distinct classifications that are no CWE id. */
  readonly droppedKeys: number
}

export const noCounts: Counts = { nvd: 0, kev: 0, nvdByYear: {} }

export const noExploits: ExploitCounts = { metasploit: 0, nuclei: 0, exploitdb: 0, pocInGithub: 0, verified: 0 }

const addExploits = (a: ExploitCounts, b: ExploitCounts): ExploitCounts => ({
  metasploit: a.metasploit + b.metasploit,
  nuclei: a.nuclei + b.nuclei,
  exploitdb: a.exploitdb + b.exploitdb,
  pocInGithub: a.pocInGithub + b.pocInGithub,
  verified: a.verified + b.verified,
})

export const cwesOf = (ids: ReadonlyArray<string>): ReadonlyArray<string> => [
  ...new Set(ids.flatMap((id) => cweNumberOf(id) ?? [])),
]

const spreadOf = (values: ReadonlyArray<number>): Spread | null => {
  const sorted = Float64Array.from(values).sort()
  const [min, max] = [sorted[0], sorted.at(-1)]
  if (min === undefined || max === undefined) return null
  const meanOf = (part: Float64Array): number => part.reduce((sum, value) => sum + value, 0) / part.length
  const middle = sorted.subarray(Math.floor((sorted.length - 1) / 2), Math.floor(sorted.length / 2) + 1)
  return { min, max, mean: meanOf(sorted), median: meanOf(middle) }
}

class Counter {
  nvd = 0
  kev = 0
  readonly nvdByYear: Record<string, number> = {}

  addNvd({ id }: CountedCve): void {
    const year = id.slice(4, 8)
    this.nvd++
    this.nvdByYear[year] = (this.nvdByYear[year] ?? 0) + 1
  }

  get counts(): Counts {
    return { nvd: this.nvd, kev: this.kev, nvdByYear: this.nvdByYear }
  }
}

const dayMillis = 86_400_000

class CweCounter extends Counter {
  private readonly cvss: Array<number> = []
  private readonly epss: Array<number> = []
  private readonly daysToKev: Array<number> = []
  private readonly days = new Set<string>()
  private readonly vendors = new Set<string>()
  private readonly products = new Set<string>()
  private exploits = noExploits

  override addNvd(cve: CountedCve): void {
    super.addNvd(cve)
    const { cvss, epss, publishedOn, kevAddedOn, exploits } = cve
    if (cvss !== null) this.cvss.push(cvss)
    if (epss !== null) this.epss.push(epss)
    if (publishedOn) this.days.add(publishedOn)
    if (publishedOn && kevAddedOn) this.daysToKev.push((Date.parse(kevAddedOn) - Date.parse(publishedOn)) / dayMillis)
    if (exploits) this.exploits = addExploits(this.exploits, exploits)
    for (const { vendor, product } of cve.products) {
      this.vendors.add(vendor)
      this.products.add(`${vendor}\n${product}`)
    }
  }

  override get counts(): CweFigures {
    const days = [...this.days].sort()
    return {
      ...super.counts,
      cvss: spreadOf(this.cvss),
      epss: spreadOf(this.epss),
      daysToKev: spreadOf(this.daysToKev),
      exploits: this.exploits,
      products: this.products.size,
      vendors: this.vendors.size,
      firstSeen: days[0] ?? null,
      lastSeen: days.at(-1) ?? null,
    }
  }
}

/** Counts CVEs as they stream past, and keeps none of them. */
export const startCounting = (groupsOf: (cwe: string) => ReadonlyArray<string>) => {
  const classified = new Counter()
  const [byCwe, byGroup] = [new Map<string, CweCounter>(), new Map<string, Counter>()]
  const dropped = new Set<string>()

  const counterIn = <C>(counters: Map<string, C>, key: string, Kind: new () => C): C => {
    const counter = counters.get(key) ?? new Kind()
    counters.set(key, counter)
    return counter
  }
  const countersOf = (cwes: ReadonlyArray<string>): ReadonlyArray<Counter> => [
    ...(Arrays.isReadonlyArrayNonEmpty(cwes) ? [classified] : []),
    ...cwes.map((cwe) => counterIn(byCwe, cwe, CweCounter)),
    ...[...new Set(cwes.flatMap(groupsOf))].map((group) => counterIn(byGroup, group, Counter)),
  ]

  return {
    add: (cve: CountedCve): void => {
      for (const id of cve.allCweIds) if (cweNumberOf(id) === undefined) dropped.add(id)
      for (const counter of countersOf(cwesOf(cve.nvdCweIds))) counter.addNvd(cve)
      if (cve.kevAddedOn !== null) for (const counter of countersOf(cwesOf(cve.allCweIds))) counter.kev++
    },
    finish: (): Omit<CweStatistics, "generatedAt" | "loaded"> => ({
      classified: classified.counts,
      byCwe: Object.fromEntries([...byCwe].map(([cwe, { counts }]) => [cwe, counts])),
      byGroup: Object.fromEntries([...byGroup].map(([group, { counts }]) => [group, counts])),
      droppedKeys: dropped.size,
    }),
  }
}
