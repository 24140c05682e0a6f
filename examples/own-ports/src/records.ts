// Invented records, in place of whatever the host keeps: a table, a file, another service.
import type { CveSignalInputs, PackageAdvisory } from "glacis/domain"

/** When these records were last complete. Verdicts on old records say so. */
export const fetchedAt: number = Date.now()

export const npmAdvisories: ReadonlyMap<string, ReadonlyArray<PackageAdvisory>> = new Map([
  [
    "acme-parser",
    [
      {
        id: "ACME-2026-2",
        aliases: ["CVE-2026-900001"],
        summary: "A crafted document runs code",
        published: "2026-03-02T00:00:00Z",
        cvss: 9.8,
        severity: "CRITICAL",
        malware: false,
        versions: [],
        ranges: [
          [
            ["introduced", "0"],
            ["fixed", "1.4.2"],
          ],
        ],
      },
    ],
  ],
  [
    "acme-colours",
    [
      {
        id: "ACME-2026-3",
        aliases: [],
        summary: "This release steals tokens",
        published: "2026-04-11T00:00:00Z",
        cvss: null,
        severity: null,
        malware: true,
        versions: ["2.0.1"],
        ranges: [],
      },
    ],
  ],
])

export const cves: ReadonlyMap<string, CveSignalInputs> = new Map([
  ["CVE-2026-900001", { cvss: 9.8, epss: 0.62, kevAddedOn: "2026-03-09", firstHoneypotOn: null }],
])
