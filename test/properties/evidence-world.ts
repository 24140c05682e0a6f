import { assembleEvidence } from "@glacis/domain/evidence/assemble"
import { LibraryEvidence } from "@glacis/domain/evidence/evidence"
import { judgeExploitation } from "@glacis/domain/intel/exploitation/exploitation"
import { malwareOf } from "@glacis/domain/intel/malware/malware-verdict"
import { project } from "@glacis/domain/kernel/shaping/projector"
import { compileDossier, nothingFound } from "@glacis/domain/packages/advisories/assess"
import fc from "fast-check"

/** Releases are numbered 1 to 20, so that a naive model can judge them by arithmetic. Their text sorts otherwise. */
export const text = (release) =>
  typeof release === "number" ? `${Math.floor(release / 12)}.${release % 12}.0` : release

const release = fc.integer({ min: 1, max: 20 })

const span = fc
  .record({
    from: fc.oneof(fc.constant(0), release),
    length: fc.integer({ min: 1, max: 10 }),
    end: fc.constantFrom("fixed", "fixed", "fixed", "fixed", "last_affected", "open"),
  })
  .map(({ from, length, end }) => ({ from, to: from + length, end }))

const seldom = fc.integer({ min: 0, max: 9 }).map((roll) => roll === 9)

const flaw = fc.record({
  spans: fc.array(span, { minLength: 1, maxLength: 2 }),
  listed: fc.array(release, { maxLength: 1 }),
  cveCount: fc.constantFrom(1, 0, 2),
  /** A second database has a record of it too. */
  mirrored: fc.boolean(),
  malware: seldom,
  unreadable: seldom,
  epss: fc.option(fc.constantFrom(0, 0.0999, 0.1, 0.97, 1)),
  inKev: fc.boolean(),
  inHoneypots: seldom,
  maturity: fc.constantFrom(undefined, "poc", "weaponized"),
})

/** One package's flaws, the version asked about, and what its registry calls latest. */
export const worlds = fc.record({
  flaws: fc.array(flaw, { minLength: 1, maxLength: 4 }).map((flaws) =>
    flaws.map((one, index) => {
      const cves = Array.from({ length: one.cveCount }, (_, nth) => `CVE-2024-${1000 + 10 * index + nth}`)
      return { ...one, id: `GHSA-${index}`, cves, ids: cves.length > 0 ? cves : [`GHSA-${index}`] }
    }),
  ),
  version: fc.oneof({ weight: 5, arbitrary: release }, { weight: 1, arbitrary: fc.constantFrom("", "latest") }),
  latest: fc.oneof({ weight: 3, arbitrary: release }, { weight: 1, arbitrary: fc.constantFrom(undefined, "next") }),
})

const holds = ({ from, to, end }, at) => at >= from && (end === "open" || at < to || (at === to && end !== "fixed"))

/** The model: "yes", "no" or "maybe". */
export const affects = ({ spans, listed, unreadable }, at) => {
  if (typeof at !== "number") return spans.some(({ from, end }) => from === 0 && end === "open") ? "yes" : "maybe"
  if (listed.includes(at) || spans.some((one) => holds(one, at))) return "yes"
  return unreadable ? "maybe" : "no"
}

const eventsOf = ({ from, to, end }) => [
  ["introduced", from === 0 ? "0" : text(from)],
  ...(end === "open" ? [] : [[end, text(to)]]),
]

const recordsOf = ({ id, cves, spans, listed, malware, unreadable, mirrored }) => {
  const record = {
    id,
    aliases: cves,
    summary: "",
    published: null,
    cvss: null,
    severity: null,
    malware,
    versions: listed.map(text),
    ranges: [...spans.map(eventsOf), ...(unreadable ? [[["introduced", "the big rewrite"]]] : [])],
  }
  return mirrored ? [record, { ...record, id: `OTHER-${id}`, aliases: [id] }] : [record]
}

export const purlOf = ({ version }) => `pkg:npm/demo@${text(version)}`

/** What `gatherFacts` gives for a world. */
export const examine = ({ flaws, version, latest, unchecked = null }) => {
  const dossier = flaws.length === 0 ? undefined : compileDossier("npm", flaws.flatMap(recordsOf), new Map())
  const { findings, safeUpgrade } = dossier?.assess(text(version)) ?? nothingFound
  return {
    request: { ecosystem: "npm", name: "demo", version: text(version) },
    facts: { knownEcosystem: "npm", name: "demo", version: text(version), findings, unchecked },
    dossier,
    safeUpgrade,
    malware: malwareOf(text(version), findings, undefined, undefined),
    registry: { listing: latest === undefined ? undefined : { latestStable: text(latest) } },
  }
}

export const dataDate = "2025-06-01T00:00:00.000Z"

const exploitationIn = (flaws) => {
  const byId = new Map(flaws.flatMap((one) => one.ids.map((id) => [id, one])))
  return (cveId) => {
    const { epss, inKev, inHoneypots, maturity } = byId.get(cveId)
    const evidence = {
      cveId,
      epss,
      kev: inKev ? { addedOn: "2025-05-01", name: "", ransomware: false } : null,
      honeypot: inHoneypots ? { firstSeen: "2025-04-01", latestDays: ["2025-04-01"] } : null,
      exploits: maturity ? [{ id: "1", source: "exploitdb", title: "", url: "", maturity, publishedOn: null }] : [],
      actors: [],
    }
    return judgeExploitation(evidence, { sample: false, syncedAt: new Map([["kev", 1]]) }, "2025-06-01")
  }
}

/** The reply as a pro caller gets it. */
export const evidenceFor = (submissions, flaws, { licensed = false, flags = [] } = {}) => {
  const context = {
    exploitationOf: exploitationIn(flaws),
    dataDateOf: () => dataDate,
    licensed,
    seesSuspects: false,
    recommend: () => ({}),
  }
  return project(LibraryEvidence, { audience: "pro", flags: new Set(flags) }, assembleEvidence(submissions, context))
}

export const componentOf = (world, options) =>
  evidenceFor([{ purl: purlOf(world), found: examine(world) }], world.flaws, options).components[0]
