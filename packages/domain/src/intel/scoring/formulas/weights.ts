/** Each score's weights add up to 1. They never leave the internal plane. docs/scores.md has the formulas. */
export const weights = {
  psHp: {
    cvss: 0.2,
    epss: 0.2,
    kev: 0.2,
    exploit: 0.15,
    ransomware: 0.1,
    enterprise: 0.08,
    github: 0.04,
    bugbounty: 0.03,
  },
  psOss: {
    severity: 0.35,
    exploitation: 0.25,
    typosquat: 0.12,
    compromise: 0.1,
    age: 0.08,
    installScript: 0.05,
    license: 0.05,
  },
  psPhs: { exploited: 0.3, critical: 0.2, endOfLife: 0.15, ransomware: 0.1, exploits: 0.1, epss: 0.1, volume: 0.05 },
  psPvs: { exploited: 0.35, ransomware: 0.2, critical: 0.2, timeToFix: 0.1, endOfLife: 0.1, volume: 0.05 },
  adqe: { versions: 0.25, products: 0.2, cvss: 0.15, fix: 0.15, description: 0.1, cwe: 0.1, references: 0.05 },
  eolRisk: { age: 0.4, exploited: 0.25, severity: 0.15, unfixed: 0.1, stranded: 0.1 },
  trend: { kev: 0.4, honeypot: 0.3, exploits: 0.15, sightings: 0.15 },
} as const
