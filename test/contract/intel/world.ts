import { gzipSync } from "node:zlib"
import { signalAt } from "@glacis/domain/intel/malware/signals"
import { VerdictStore } from "@glacis/domain/intel/malware/verdict-store"
import { OpinionStore } from "@glacis/domain/research/opinions"
import { afterAll, beforeAll } from "vitest"
import { tenant } from "../../support/accounts.ts"
import { startApp } from "../../support/app.ts"
import { exploitDbCsv } from "../../support/exploitation.ts"
import { epssFile, kevCatalogue, nvdPage, nvdRecord, osvRecord, osvZip } from "../../support/records.ts"
import { packument } from "../../support/registry.ts"
import { startUpstream } from "../../support/upstream.ts"
import { attackBundle, cweZip } from "../../support/weaknesses.ts"

export let app
export let registry
/** A session of each tier, all in one organisation and without a licence. */
export const as = {}
export let acme

export const indicators = { urls: ["https://drop.example/collect"], ips: ["192.0.2.77"] }

export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString()

const reported = (id, name, versions, published, rest) => osvRecord(id, "npm", name, { versions, published, ...rest })
const traced = { database_specific: { iocs: indicators }, summary: `Sends secrets to ${indicators.urls[0]}` }
const rated = (severity) => ({ database_specific: { severity } })

const cpes = (...matches) => ({
  configurations: [{ nodes: [{ cpeMatch: matches.map((match) => ({ vulnerable: true, ...match })) }] }],
})
export const cpe = (product, version = "*") => `cpe:2.3:a:acme:${product}:${version}:*:*:*:*:*:*:*`

const feeds = async () => ({
  "osv/npm/all.zip": await osvZip([
    reported("MAL-1", "@acme/hijacked", ["1.0.1"], daysAgo(400), { ...traced, details: "Moth group did it" }),
    reported("MAL-2", "@acme/hijacked", ["2.0.1", "2.0.2"], daysAgo(10), { details: "Campaign: a-lantern" }),
    reported("MAL-3", "accomplice", ["1.0.0"], daysAgo(390), traced),
    osvRecord("GHSA-b", "npm", "flawed", { fixed: "2.0.0", aliases: ["CVE-2024-0001"] }),
    osvRecord("GHSA-a", "npm", "flawed", { fixed: "1.5.0", aliases: ["CVE-2024-0002"] }),
    osvRecord("MAL-4", "npm", "vague", { fixed: "the next one" }),
    osvRecord("GHSA-slow", "npm", "slow", { fixed: "2.0.0" }),
    ...Array.from({ length: 98 }, (_, n) => osvRecord(`GHSA-high-${n}`, "npm", "sieve", rated("HIGH"))),
    ...Array.from({ length: 410 }, (_, n) => osvRecord(`GHSA-a-low-${n}`, "npm", "sieve", rated("LOW"))),
    ...[3, 4, 5].map((n) =>
      osvRecord(`GHSA-${n}`, "npm", "sieve", { aliases: [`CVE-2023-000${n}`], ...rated("MODERATE") }),
    ),
  ]),
  "nvd/nvdcve-2.0-2024.json.gz": gzipSync(
    nvdPage([
      nvdRecord("CVE-2024-0001", {
        published: "2025-04-28T10:00:00.000",
        ...cpes(
          { criteria: cpe("widget"), versionEndExcluding: "3.0" },
          { criteria: cpe("gadget", "1.0") },
          { criteria: "cpe:2.3:a:rival:gadget:1.0:*:*:*:*:*:*:*" },
        ),
      }),
      nvdRecord("CVE-2024-0002", {
        score: 5.3,
        ...cpes({ criteria: cpe("widget"), versionEndIncluding: "1.9" }, { criteria: cpe("widget", "2.0") }),
      }),
    ]),
  ),
  "kev/known_exploited_vulnerabilities.json": kevCatalogue(["CVE-2024-0001"]),
  "epss/epss_scores-2025-06-01.csv.gz": epssFile({
    "CVE-2024-0001": 0.9,
    "CVE-2023-0003": 0.1,
    "CVE-2023-0004": 0.01,
    "CVE-2023-0005": 0.2,
  }),
  "exploits/exploitdb/files_exploits.csv": exploitDbCsv([
    [1, "Widget", "2025-04-20", "2025-04-21", 1, "CVE-2024-0001"],
  ]),
  "eol/products.json": JSON.stringify({
    generated_at: "2025-06-01T00:00:00Z",
    result: [
      {
        name: "widget",
        category: "app",
        identifiers: [{ type: "cpe", id: "cpe:/a:acme:widget" }],
        releases: [{ name: "1", isEol: true }],
      },
    ],
  }),
  "cwe/cwec_latest.xml.zip": await cweZip(),
  "attack/enterprise-attack.json": attackBundle,
})

/** Stores a finished scan of version 1.0.0, with the opinions that acme paid for. */
export const scanned = async (name, verdict, version = "1.0.0") => {
  const release = { ecosystem: "npm", name, version }
  const signals = verdict === "CLEAN" ? [] : [signalAt("code_execution.process", "install.js", 1, true)]
  const result = {
    verdict,
    confidence: verdict === "CLEAN" ? 0.5 : 0.8,
    files_inspected: 1,
    signals,
    mitre_techniques: signals.map(({ technique }) => technique),
    chains: signals.map((signal) => ({ name: "runs at install", confidence: 0.8, signals: [signal] })),
    iocs: {},
  }
  const scan = { ...release, result, indicators: [], scanId: crypto.randomUUID(), orgId: null, scannedAt: daysAgo(1) }
  const opinion = { verdict, confidence: 0.91, reasoning: `About ${name}` }
  await app.run(VerdictStore.use((store) => store.saveScan(scan)))
  await app.run(OpinionStore.use((store) => store.save(acme.id, release, { analyst: opinion, judge: opinion })))
}

export const grant = (user, tier) =>
  app.succeed("PUT", `/api/v1/admin/users/${user.id}/global-intel`, { as: app.admin, body: { tier } })

/** A new user of acme, with a platform tier and a bundle. */
export const licensed = async (tier, bundle) => {
  const user = await acme.user({ tier })
  await grant(user, bundle)
  return user
}

export const ask = (path, credential) => app.request("GET", `/api/v1/intel/${path}`, { as: credential })

export const read = (path, credential) => app.succeed("GET", `/api/v1/intel/${path}`, { as: credential })

export const settings = () => ({
  GLACIS_NPM_UPSTREAM: registry.url,
  GLACIS_TIER_LIMITS: JSON.stringify({ pro: { expandedPerDay: 12 } }),
  INTEL_EXPANDED_BLOCK_TIMEOUT_MS: "1500",
})

beforeAll(async () => {
  registry = await startUpstream({
    "/flawed": packument({ "1.0.0": { license: "MIT" }, "2.0.0": { license: "GPL-3.0-only" } }),
    "/spotless": packument({ "1.0.0": { license: "see the file" } }),
  })
  app = await startApp(settings())
  await app.load(await feeds())
  acme = await tenant(app)
  for (const tier of ["free", "registered", "pro", "enterprise"]) as[tier] = (await acme.user({ tier })).session
  await scanned("doubtful", "SUSPECT")
  await scanned("doubtful", "CLEAN", "0.9.0")
  await scanned("harmless", "CLEAN")
  await scanned("accomplice", "SUSPECT")
  await scanned("@acme/hijacked", "CLEAN", "3.0.0")
})

afterAll(async () => {
  registry.stop()
  await app.stop()
})
