import { expect } from "vitest"
import { kevCatalogue, osvRecord, osvZip } from "../support/records.ts"
import { machine } from "./machine.ts"
import { world } from "./world.ts"

/**
 * One story for every ecosystem. Releases are `{version: {needs: {name: range}, hoursOld}}`, with npm's ranges.
 * A project is locked while only `earlier` is published.
 */
export const earlier = {
  leaf: { "1.0.0": {} },
  loose: { "1.0.0": { needs: { leaf: "^1.0.0" } } },
  route: { "1.1.7": {} },
  web: { "4.1.0": { needs: { route: "1.1.7" } } },
  args: { "1.2.0": {} },
  stale: { "1.0.0": { needs: { args: "1.2.0" } } },
  old: { "1.0.0": {} },
  doomed: { "1.0.0": {} },
  bystander: { "1.0.0": {} },
}

export const later = {
  ...earlier,
  // The organisation blocks 1.0.1.
  leaf: { ...earlier.leaf, "1.0.1": {}, "1.0.2": {}, "1.0.3": {} },
  route: { ...earlier.route, "1.1.10": {}, "1.1.12": {} },
  web: {
    ...earlier.web,
    "4.2.0": { needs: { route: "1.1.10" } },
    "4.2.1": { needs: { route: "1.1.12", trojan: "1.0.0" } },
    "4.2.2": { needs: { route: "1.1.12", extra: "^1.0.0" } },
    "4.3.0": { needs: { route: "1.1.12" } },
  },
  trojan: { "1.0.0": {} },
  // The organisation blocks 1.1.0.
  extra: { "1.0.0": {}, "1.1.0": {} },
  args: { ...earlier.args, "1.2.6": {}, "1.2.8": {} },
  old: { ...earlier.old, "2.0.0": {}, "2.1.0": {} },
  bystander: { ...earlier.bystander, "1.1.0": {} },
}

export const wanted = {
  loose: "^1.0.0",
  web: "4.1.0",
  stale: "^1.0.0",
  old: "^1.0.0",
  doomed: "^1.0.0",
  bystander: "^1.0.0",
}

const fixedIn = { leaf: "1.0.1", route: "1.1.12", web: "4.2.0", args: "1.2.6", old: "2.0.0", doomed: undefined }

/** `prefixes` give each ecosystem's start of a name. The flaw of `old` is exploited, so the policy holds it. */
export const loadStory = async (prefixes) => {
  const files = { "kev/known_exploited_vulnerabilities.json": kevCatalogue(["CVE-2024-0001"]) }
  for (const [ecosystem, prefix] of Object.entries(prefixes)) {
    const idOf = (name) => `${name}-${ecosystem.replace(".", "")}`
    const flaws = Object.entries(fixedIn).map(([name, fixed]) =>
      osvRecord(`GHSA-${idOf(name)}`, ecosystem, prefix + name, {
        fixed,
        aliases: name === "old" ? ["CVE-2024-0001"] : [],
      }),
    )
    const malware = osvRecord(`MAL-${idOf("trojan")}`, ecosystem, `${prefix}trojan`, { versions: ["1.0.0"] })
    files[`osv/${ecosystem}/all.zip`] = await osvZip([...flaws, malware])
  }
  await world.app.load(files)
  for (const [ecosystem, prefix] of Object.entries(prefixes)) {
    for (const [name, version] of [
      ["leaf", "1.0.1"],
      ["extra", "1.1.0"],
    ])
      await world.manage("POST allowlist", {
        ecosystem,
        package_name: prefix + name,
        version,
        scope: "org",
        verdict: "block",
      })
  }
}

export const user = (options) =>
  machine({ ...options, home: { ...world.direct, ...options.home }, variables: { ...world.ci, ...options.variables } })

export const json = async (developer, line) => {
  const { code, output } = await developer.run(`${line} --json > "$TMPDIR/out.json"`)
  return {
    code,
    output,
    ...JSON.parse(
      await developer.succeed('cat "$TMPDIR/out.json"').then((text) => text || JSON.stringify({ failure: output })),
    ),
  }
}

const scanned = async (developer) => {
  const { results } = await json(developer, "glacis scan")
  return {
    releases: [...new Set(results.map((each) => `${each.package.replace(/.*[:/]/, "")}@${each.version}`))].sort(),
    findings: [...new Set(results.flatMap(({ findings }) => findings.map(({ id }) => id)))].sort(),
  }
}

export const checksums = (developer) => developer.succeed("find . -type f -exec cksum {} + | sort")

export const summaryOf = (changes) =>
  changes.map(({ kind, package: name, from, to }) => `${kind} ${name.replace(/.*[:/]/, "")} ${from} ${to}`).sort()

/** Fixes a project, and checks that exactly what a dry run promised has happened. Gives the report and the releases. */
export const fixAsPromised = async (developer, flags = "") => {
  const [before, files] = [await scanned(developer), await checksums(developer)]
  const promised = await json(developer, `glacis fix --dry-run ${flags}`)
  expect(await checksums(developer)).toBe(files)
  const made = await json(developer, `glacis fix ${flags}`)
  expect({ code: made.code, failure: made.failure, by_hand: made.by_hand }).toEqual({
    code: 0,
    failure: null,
    by_hand: [],
  })
  expect(made.changes).toEqual(promised.changes)
  const after = await scanned(developer)
  const cleared = promised.changes.flatMap(({ clears }) => clears)
  expect(after.findings).toEqual(before.findings.filter((id) => !cleared.includes(id)))
  expect(made.remaining.map(({ id }) => id).sort()).toEqual(after.findings)
  const names = (text) => text.match(/\.\/.*/g).sort()
  expect(
    names(await checksums(developer)).filter((name) => !names(files).includes(name) && !/pnpm-workspace/.test(name)),
  ).toEqual([])
  expect(developer.ran()).toEqual([])
  return { ...made, releases: after.releases }
}
