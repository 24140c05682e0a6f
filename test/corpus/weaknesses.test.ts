import { readdirSync, readFileSync } from "node:fs"
import { gunzipSync } from "node:zlib"
import { getCwe } from "@glacis/domain/intel/weakness/cwe-intelligence"
import { loadTrainingSet } from "@glacis/domain/intel/weakness/techniques/derive-techniques"
import { foldsOf, trainTechniqueModel } from "@glacis/domain/intel/weakness/techniques/technique-model"
import { Effect } from "effect"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { corpus } from "../support/corpus.ts"
import { embeddedDatabase } from "../support/database.ts"
import { internally } from "../support/weaknesses.ts"

let app

const get = (path) => app.succeed("GET", `/api/v1/${path}`, { as: app.admin })

const tally = (items) => {
  const counts = {}
  for (const item of items) counts[item] = (counts[item] ?? 0) + 1
  return counts
}

beforeAll(async () => {
  app = await startApp({}, embeddedDatabase())
})
afterAll(() => app.stop())

it("knows CWE-79's categories and rank", async () => {
  expect(await get("analysis/cwe/79")).toMatchObject({
    owasp_2017: "A7 - Cross-Site Scripting (XSS)",
    owasp_2021: "A03:2021 - Injection",
    owasp_2025: "A05:2025 - Injection",
    cwe_top25_rank: 1,
  })
})

it.each([
  [502, "CODE_EXECUTION"],
  [400, "DENIAL_OF_SERVICE"],
  [476, "DENIAL_OF_SERVICE"],
  [200, "INFORMATION_DISCLOSURE"],
  [78, "CODE_EXECUTION"],
])("gives CWE-%i its usual impact", async (cwe, impact) => {
  expect((await get(`analysis/cwe/${cwe}`)).impact).toBe(impact)
})

it("counts each CWE as often as the NVD files name it", async () => {
  const newest = new Map()
  for (const path of readdirSync(corpus("feeds/nvd"), { recursive: true }).filter((file) => file.endsWith(".gz"))) {
    for (const { cve } of JSON.parse(gunzipSync(readFileSync(corpus("feeds/nvd", path)))).vulnerabilities) {
      if (cve.lastModified <= (newest.get(cve.id)?.lastModified ?? "")) continue
      const named = cve.vulnStatus === "Rejected" ? [] : JSON.stringify(cve.weaknesses ?? []).match(/CWE-\d+/g)
      newest.set(cve.id, { lastModified: cve.lastModified, cwes: [...new Set(named)] })
    }
  }
  const classified = [...newest.values()].filter(({ cwes }) => cwes.length > 0)
  const { top_cwes, total_classified_cves } = await get("analysis/cwe")
  expect(total_classified_cves).toBe(classified.length)
  expect(Object.fromEntries(top_cwes.map(({ cwe_id, count }) => [cwe_id, count]))).toEqual(
    tally(classified.flatMap(({ cwes }) => cwes)),
  )
})

it("finds Log4Shell among the exploited CVEs of its weakness", async () => {
  const { items } = await get("analysis/cwe/502/exploited-cves?limit=500")
  expect(items).toContainEqual(expect.objectContaining({ cve_id: "CVE-2021-44228", kev_added_at: "2021-12-10" }))
})

it("adds up the exploit indexes for a weakness", async () => {
  const { statistics } = await internally(app, getCwe, { cwe_id: "502" })
  for (const index of ["metasploit_modules", "nuclei_templates", "exploitdb_entries", "github_poc_links"]) {
    expect(statistics[index], index).toBeGreaterThan(0)
  }
  const sqlInjection = (await internally(app, getCwe, { cwe_id: "89" })).statistics
  expect(sqlInjection.verified_exploits).toBeGreaterThan(0)
  expect(sqlInjection.verified_exploits).toBeLessThan(sqlInjection.exploitdb_entries)
})

it("corroborates Log4Shell's published technique", async () => {
  const { attack_techniques } = await get("cves/CVE-2021-44228")
  expect(attack_techniques.techniques).toContainEqual(
    expect.objectContaining({ technique_id: "T1190", attack_technique_claim_type: "curated" }),
  )
})

it("corroborates techniques more precisely than always guessing the commonest", async () => {
  const { mapped, patterns } = await app.run(loadTrainingSet)
  // The judged fold has no part in the classifier, the threshold or the second opinion.
  const judged = foldsOf(mapped).flatMap(({ held, rest }) => {
    const { judge } = Effect.runSync(trainTechniqueModel(rest, patterns))
    const [[commonest]] = Object.entries(tally(rest.flatMap((cve) => cve.techniqueIds))).sort((a, b) => b[1] - a[1])
    return held.map((cve) => {
      const { claims } = judge(cve)
      return {
        published: cve.techniqueIds,
        corroborated: claims.map(({ techniqueId }) => techniqueId),
        throughCapec: claims.filter(({ sources }) => sources.includes("capec")).map(({ techniqueId }) => techniqueId),
        commonest: [commonest],
      }
    })
  })
  const measure = (method) => {
    const claims = judged.flatMap((cve) => cve[method].map((id) => cve.published.includes(id)))
    const right = claims.filter(Boolean).length
    return {
      cves: judged.length,
      claims: claims.length,
      precision: right / claims.length,
      coverage: judged.filter((cve) => cve[method].length > 0).length / judged.length,
      recall: right / judged.flatMap(({ published }) => published).length,
    }
  }
  const figures = Object.fromEntries(["corroborated", "throughCapec", "commonest"].map((name) => [name, measure(name)]))
  console.table(figures)
  expect(figures.corroborated.precision).toBeGreaterThan(Math.max(0.65, figures.commonest.precision + 0.2))
  expect(figures.corroborated.coverage).toBeGreaterThan(0.3)
})
