import { Readable } from "node:stream"
import { buffer } from "node:stream/consumers"
import { gzipSync } from "node:zlib"
import { ZipFile } from "yazl"

/** Made-up feed records, in the upstreams' formats. */

const critical = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"

export const osvRecord = (id, ecosystem, name, { fixed, versions, ...rest } = {}) => ({
  id,
  modified: "2025-01-01T00:00:00Z",
  summary: `A flaw in ${name}`,
  affected: [
    {
      package: { ecosystem, name },
      ...(versions
        ? { versions }
        : { ranges: [{ type: "ECOSYSTEM", events: [{ introduced: "0" }, ...(fixed ? [{ fixed }] : [])] }] }),
    },
  ],
  ...rest,
})

/** As the real bucket writes them: ZIP64, with sizes in data descriptors. Entries are `[path, content]`. */
export const zipOf = (entries) => {
  const zip = new ZipFile()
  for (const [path, content] of entries) {
    zip.addReadStreamLazy(path, { forceZip64Format: true }, (done) => done(null, Readable.from([Buffer.from(content)])))
  }
  zip.end({ forceZip64Format: true })
  return buffer(zip.outputStream)
}

export const osvZip = (records) => zipOf(records.map((record) => [`${record.id}.json`, JSON.stringify(record)]))

export const nvdRecord = (id, { score = 9.8, ...rest } = {}) => ({
  cve: {
    id,
    published: "2024-03-01T10:00:00.000",
    lastModified: "2024-04-01T10:00:00.000",
    vulnStatus: "Analyzed",
    descriptions: [{ lang: "en", value: `The flaw ${id}` }],
    metrics: {
      cvssMetricV31: [{ type: "Primary", cvssData: { version: "3.1", vectorString: critical, baseScore: score } }],
    },
    weaknesses: [{ type: "Primary", description: [{ lang: "en", value: "CWE-79" }] }],
    configurations: [
      { nodes: [{ cpeMatch: [{ vulnerable: true, criteria: "cpe:2.3:a:acme:widget:*:*:*:*:*:*:*:*" }] }] },
    ],
    references: [{ url: "https://acme.example/advisory" }],
    ...rest,
  },
})

export const nvdPage = (vulnerabilities, totalResults = vulnerabilities.length) =>
  JSON.stringify({ totalResults, vulnerabilities })

export const kevCatalogue = (cveIds, dateReleased = "2025-06-01T12:00:00.1234Z") =>
  JSON.stringify({
    dateReleased,
    vulnerabilities: cveIds.map((cveID) => ({
      cveID,
      dateAdded: "2025-05-01",
      vendorProject: "Acme ",
      product: "Widget",
      shortDescription: `${cveID} is exploited`,
      knownRansomwareCampaignUse: "Unknown",
    })),
  })

export const epssFile = (scores, day = "2025-06-01") =>
  gzipSync(
    [
      `#model_version:v1,score_date:${day}T00:00:00+0000`,
      "cve,epss,percentile",
      ...Object.entries(scores).map(([id, score]) => `${id},${score},0.5`),
      "",
    ].join("\n"),
  )

/** One package for each starter verdict: evil@1.0.1 is blocked, exploited@1.0.0 held, risky@1.0.0 warned. */
export const standardFeeds = async ({ modified = "2025-01-01T00:00:00Z", kevDate = undefined } = {}) => ({
  "osv/npm/all.zip": await osvZip([
    osvRecord("MAL-2025-1", "npm", "evil", { versions: ["1.0.1"], published: "2025-01-01T00:00:00Z", modified }),
    osvRecord("GHSA-exploited", "npm", "exploited", { fixed: "2.0.0", aliases: ["CVE-2024-0001"] }),
    osvRecord("GHSA-risky", "npm", "risky", { fixed: "1.5.0", severity: [{ type: "CVSS_V3", score: critical }] }),
  ]),
  "osv/PyPI/all.zip": await osvZip([
    osvRecord("GHSA-my-lib", "PyPI", "My.Lib", { fixed: "2.0", aliases: ["CVE-2024-0002"] }),
    osvRecord("PYSEC-2024-1", "PyPI", "my-lib", { fixed: "2.0", aliases: ["CVE-2024-0002"], modified }),
  ]),
  "nvd/nvdcve-2.0-2024.json.gz": gzipSync(
    nvdPage([nvdRecord("CVE-2024-0001"), nvdRecord("CVE-2024-0002", { score: 5.3 })]),
  ),
  "kev/known_exploited_vulnerabilities.json": kevCatalogue(["CVE-2024-0001", "CVE-2024-0009"], kevDate),
  "epss/epss_scores-2025-06-01.csv.gz": epssFile({ "CVE-2024-0001": 0.9, "CVE-2024-0002": "6e-05" }),
})

export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString()

/** The standard feeds as files of that age, for `glacis sync --from`, which goes by their dates. */
export const currentFeeds = (days = 0) => standardFeeds({ modified: daysAgo(days), kevDate: daysAgo(days) })

/** A package-lock.json for releases given as `{name: version}`. */
export const packageLock = (releases) =>
  JSON.stringify(
    {
      lockfileVersion: 3,
      packages: Object.fromEntries(
        Object.entries(releases).map(([name, version]) => [`node_modules/${name}`, { version }]),
      ),
    },
    null,
    2,
  )
