import { expect, it } from "vitest"
import { compileConditions } from "./conditions.ts"

const finding = (rest) => ({
  cvss: null,
  severity: null,
  epss: null,
  exploited: false,
  fixedVersion: null,
  malware: false,
  ...rest,
})
const base = {
  ecosystem: "npm",
  knownEcosystem: "npm",
  name: "@ours/util",
  findings: [],
  malware: null,
  unchecked: null,
  exploitationKnown: true,
}
const reported = { verdict: "MALICIOUS", confidence: 0.9, threatType: "malware" }
const scanned = { ...reported, inspected: true, signals: ["install_hook.script"], techniques: ["T1195.001"] }

it.each([
  [{ ecosystems: ["NPM"] }, {}, "holds"],
  [{ ecosystems: ["cargo"] }, { ecosystem: "crates.io" }, "holds"],
  [{ name_patterns: ["@ours*"] }, {}, "holds"],
  [{ name_patterns: ["My_Lib*"] }, { knownEcosystem: "PyPI", name: "my-lib-extra" }, "holds"],
  [{ name_patterns: ["@ours/u?il"], except_name_patterns: ["*/util"] }, {}, "fails"],
  [{ max_age_hours: 48 }, {}, "unknown"],
  [{ max_age_hours: 48, except_name_patterns: ["@ours/*"] }, {}, "fails"],
  [{ max_age_hours: 48 }, { ageHours: 47.9 }, "holds"],
  [{ max_age_hours: 48 }, { ageHours: 48 }, "fails"],
  [{ min_confidence: 90 }, { malware: reported }, "holds"],
  [{ signals: ["network"] }, { malware: reported }, "unknown"],
  [{ signals: ["network"] }, { malware: { ...reported, signals: ["known_campaign.report"] } }, "unknown"],
  [{ signals: ["known campaign"] }, { malware: { ...reported, signals: ["known_campaign.report"] } }, "holds"],
  [{ signals: ["Install hook"] }, { malware: scanned }, "holds"],
  [{ signals: ["install_hook.script"] }, { malware: scanned }, "holds"],
  [{ signals: ["install_hook.startup_file", "install"] }, { malware: scanned }, "fails"],
  [{ mitre_techniques: ["t1195"] }, { malware: scanned }, "holds"],
  [{ mitre_techniques: ["T1195.002", "T119"] }, { malware: scanned }, "fails"],
  [{ max_ps_oss_score: 25 }, { psOssScore: 25 }, "holds"],
  [{ max_ps_oss_score: 25 }, { psOssScore: 26 }, "fails"],
  [{ max_ps_oss_score: 25 }, {}, "unknown"],
  [
    { threat_types: ["malware"], min_confidence: 90 },
    { findings: [finding({ malware: true, undetermined: true })] },
    "holds",
  ],
  [{ threat_types: ["network"] }, { findings: [finding({ malware: true, undetermined: true })] }, "fails"],
  [{ malware_verdicts: ["CLEAN"] }, {}, "fails"],
  [{ malware_verdicts: ["MALICIOUS"] }, { findings: [finding({ malware: true, undetermined: true })] }, "holds"],
  [{ compromised_within_days: 30 }, { daysSinceCompromise: null }, "fails"],
  [{ compromised_within_days: 30 }, { daysSinceCompromise: 3 }, "holds"],
  [{ min_cvss: 7 }, { findings: [finding({ cvss: 7, undetermined: true })] }, "holds"],
  [{ min_cvss: 7 }, { findings: [finding({ severity: "HIGH" })] }, "holds"],
  [{ min_cvss: 8 }, { findings: [finding({ severity: "HIGH" })] }, "unknown"],
  [
    { min_cvss: 7, actively_exploited: true },
    { findings: [finding({ cvss: 9 }), finding({ cvss: 2, exploited: true })] },
    "fails",
  ],
  [{ actively_exploited: true }, { findings: [finding({})], exploitationKnown: false }, "unknown"],
  [{ fix_available: false, min_epss: 0.5 }, { findings: [finding({ epss: 0.5 })] }, "holds"],
  [{ unchecked: true }, { unchecked: "not synced" }, "holds"],
])("%j on %j %s", (conditions, facts, expected) => {
  const fit = compileConditions(conditions)({ ...base, ...facts })
  expect(fit === undefined ? "fails" : fit.unknown.length > 0 ? "unknown" : "holds").toBe(expected)
})
