const numbered = (length, make) => Array.from({ length }, (_, index) => make(index))

const letter = (index) => String.fromCharCode(97 + (index % 26))

/** Five kinds of rule in equal parts. Few of them match, as in a policy that people can work under. */
const kinds = [
  (n) => ({ name_patterns: [`@${letter(n)}corp-${n}/*`, `${letter(n)}corp-${n}-*`] }),
  (n) => ({ ecosystems: ["npm"], name_patterns: [`*-fork-${n}`], except_name_patterns: ["@corp/*"] }),
  (n) => ({ ecosystems: [["PyPI", "Maven", "Go"][n % 3]], max_age_hours: 24 + n }),
  (n) => ({ min_cvss: 9 + n / 100, min_epss: 0.3 + n / 200, fix_available: true }),
  (n) => ({ malware_verdicts: ["SUSPECT"], min_confidence: n }),
]

/** With the seven starter rules, these make 100. */
export const manyRules = numbered(93, (n) => ({
  name: `Rule ${n}`,
  action: ["block", "require_approval", "warn"][n % 3],
  conditions: kinds[n % kinds.length](n),
}))

/** 5,000 entries, of which one in five names a package of the request: half by its version, half by another. `users` are 50 ids. */
export const manyEntries = (packages, users) =>
  numbered(5000, (n) => {
    const { name, version } = packages[n % packages.length]
    const named =
      n < 1000 ? { package_name: name, version: n < 500 ? version : `0.0.${n}` } : { package_name: `other-${n}` }
    const forOthers = n < 500 && n % 10 !== 0
    const scope = forOthers ? { scope: "user", scope_ref: users[n % users.length] } : { scope: "org" }
    return { ...named, ...scope, ecosystem: "npm", verdict: n >= 500 && n % 4 === 0 ? "block" : "allow" }
  })
