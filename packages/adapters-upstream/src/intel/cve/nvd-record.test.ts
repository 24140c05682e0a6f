import { expect, it } from "vitest"
import { readNvdRecord } from "./nvd-record.ts"

const read = (fields) =>
  readNvdRecord({ cve: { id: "CVE-2024-0001", lastModified: "2024-04-01T10:00:00.123", ...fields } })
const metric = (type, version, baseScore) => ({ type, cvssData: { version, vectorString: "v", baseScore } })

it("reads a time without a zone as UTC", () => {
  expect(read({}).modified).toBe("2024-04-01T10:00:00.123Z")
})

it("takes the newest CVSS version, and within it the primary source", () => {
  const metrics = {
    cvssMetricV2: [metric("Primary", "2.0", 10)],
    cvssMetricV31: [metric("Secondary", "3.1", 9.8), metric("Primary", "3.1", 5.3)],
    ssvcV203: [{ ssvcData: {} }],
  }
  expect(read({ metrics })).toMatchObject({ cvss: 5.3, cvssVersion: "3.1", severity: "MEDIUM" })
})

it("finds products in vulnerable CPEs and in a CNA's affected data", () => {
  const cpeMatch = [
    { vulnerable: true, criteria: "cpe:2.3:a:acme:perl\\:\\:lib:1:*:*:*:*:*:*:*" },
    { vulnerable: false, criteria: "cpe:2.3:o:acme:platform:-:*:*:*:*:*:*:*" },
  ]
  const affectedData = [
    { vendor: "Acme Inc", product: "Big Widget", versions: [{ status: "affected" }] },
    { vendor: "Acme Inc", product: "Safe", defaultStatus: "unaffected" },
    { vendor: "n/a", product: "n/a" },
  ]
  expect(read({ configurations: [{ nodes: [{ cpeMatch }] }], affected: [{ affectedData }] }).products).toEqual([
    { vendor: "acme", product: "perl::lib" },
    { vendor: "acme_inc", product: "big_widget" },
    { vendor: "acme", product: "big_widget" },
  ])
})

it("drops placeholder weaknesses and repeated references", () => {
  const weaknesses = [{ description: ["NVD-CWE-noinfo", "CWE-79"].map((value) => ({ lang: "en", value })) }]
  const references = [{ url: "https://a.example" }, { url: "https://a.example" }]
  expect(read({ weaknesses, references })).toMatchObject({ cweIds: ["CWE-79"], references: ["https://a.example"] })
})
