import { toScanReport } from "@glacis/domain/inventory/scan"

const file = "package-lock.json"

const plainFinding = {
  aliases: [],
  summary: "A flaw",
  severity: "HIGH",
  cvss: 7.5,
  actively_exploited: false,
  malware: false,
  undetermined: false,
  fixed_version: null,
}

/** A project whose direct dependencies are the keys of `directs`, each with the names that it brings. All are at 1.0.0. */
export const inventoryOf = (directs, { dev = [], below = {} } = {}) => {
  const children = { ...below, ...directs }
  const names = [...new Set(Object.entries(children).flat(2))]
  const to = (name) => names.indexOf(name) + 1
  const root = {
    kind: "project",
    name: "shop",
    location: { file, line: 1 },
    dependencies: Object.keys(directs).map((name, index) => ({
      to: to(name),
      dev: dev.includes(name),
      location: { file: "package.json", line: index + 1 },
    })),
  }
  const packages = names.map((name) => ({ ecosystem: "npm", name, version: "1.0.0", files: [file] }))
  const components = packages.map(({ files, ...release }) => ({
    ...release,
    kind: "package",
    location: { file, line: 10 * to(release.name) },
    dependencies: (children[release.name] ?? []).map((name) => ({ to: to(name), range: "^1.0.0" })),
  }))
  return { packages, unchecked: [], graphs: [{ file, format: "npm", components: [root, ...components] }] }
}

/** The report on such a project. `verdicts` has, by name, what differs from a clean result. */
export const reportOn = (directs, verdicts, { dev, below, ...overrides } = {}) => {
  const inventory = { ...inventoryOf(directs, { dev, below }), ...overrides }
  const results = inventory.packages.map(({ ecosystem, name, version }) => ({
    ecosystem,
    package: name,
    version,
    action: "allow",
    decided_by: { kind: "rule", reason: "A rule" },
    matching_rules: [],
    mpi: { threat_type: "" },
    trust_context: {},
    ...verdicts[name],
    findings: (verdicts[name]?.findings ?? []).map((finding) => ({ ...plainFinding, ...finding })),
  }))
  return toScanReport(inventory, [{ results }])
}
