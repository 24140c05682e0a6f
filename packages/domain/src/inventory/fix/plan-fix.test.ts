import { Effect } from "effect"
import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { NotInCatalogue } from "./catalogue.ts"
import { isMajorStep } from "./major.ts"
import { planFix } from "./plan-fix.ts"
import { compareRisk } from "./risk.ts"
import { edgesBelow, keyOf, linksOf, releasesOf, root } from "./tree.ts"

const numbers = (version) => version.split(".").map(Number)
const order = (a, b) => numbers(a).reduce((sign, number, index) => sign || number - numbers(b)[index], 0)

const ranges = {
  fits: (version, range) =>
    range.startsWith("^")
      ? numbers(version)[0] === numbers(range.slice(1))[0] && order(version, range.slice(1)) >= 0
      : version === range,
  raise: (range, version) => (range.startsWith("^") ? `^${version}` : version),
}

/** A registry is `{"name@version": {needs: {name: range}, flaws: [id], stop, ...metadata}}`. */
const standingIn = (registry, release) => {
  const { flaws = [], stop } = registry[keyOf(release)] ?? {}
  const findings = flaws.map((id) => ({
    id,
    severity: id.startsWith("low") ? "LOW" : "HIGH",
    malware: id === "MAL",
    exploited: false,
  }))
  return { findings, stop: stop ? "blocked" : undefined }
}

/** Locked as on the day of the lowest version in each range. */
const lockedTree = (registry, wanted) => {
  const linksFor = (needs = {}) =>
    Object.entries(needs).map(([name, range]) => ({ name, range, version: range.replace("^", "") }))
  const declared = { file: "manifest", as: "dependency" }
  return new Map([
    [root, linksFor(wanted).map((link) => ({ ...link, declared }))],
    ...Object.entries(registry).map(([key, { needs }]) => [
      key,
      linksFor(needs).filter(({ name }) => !registry[key].optional?.includes(name)),
    ]),
  ])
}

const plan = (
  registry,
  wanted,
  { ecosystem = "npm", major = false, tree = lockedTree(registry, wanted), ...rest } = {},
) => {
  const asked = []
  const catalogue = {
    versionsOf: (name) => {
      asked.push(name)
      const versions = Object.keys(registry).flatMap((key) =>
        key.startsWith(`${name}@`) ? [{ version: key.split("@")[1] }] : [],
      )
      return Effect.succeed(versions)
    },
    metadataOf: (release) => {
      const found = registry[keyOf(release)]
      if (found === undefined) return Effect.fail(new NotInCatalogue({ detail: "not listed" }))
      const needs = Object.entries(found.needs ?? {}).map(([name, range]) => ({
        name,
        range,
        peer: found.peers?.includes(name),
        optional: found.optional?.includes(name),
      }))
      return Effect.succeed({ ...found, needs })
    },
  }
  const judge = (releases) => Effect.succeed(releases.map((release) => standingIn(registry, release)))
  const overrides = { file: "manifest", rangeFor: (version) => `^${version}` }
  const project = { ecosystem, file: "lock", tree, ranges, overrides, ...rest }
  const planned = Effect.runSync(planFix(project, { catalogue, judge, standings: new Map() }, { major }))
  const told = (changes) => changes.map(({ kind, name, from, to }) => `${kind} ${name} ${from} ${to}`).sort()
  return { ...planned, before: tree, asked, told: told(planned.changes), toldMajors: told(planned.majors) }
}

describe("the least change", () => {
  const flawed = { "b@1.0.0": { flaws: ["x"] }, "b@1.0.1": {}, "b@1.0.2": {} }
  const pinning = { ...flawed, "a@1.0.0": { needs: { b: "1.0.0" } } }

  it("is a refresh where the range has room", () => {
    const registry = { ...flawed, "a@1.0.0": { needs: { b: "^1.0.0" } }, "a@1.1.0": {} }
    expect(plan(registry, { a: "^1.0.0" }).told).toEqual(["refresh b 1.0.0 1.0.1"])
  })

  it("is a refresh of the parent where only that has room", () => {
    const registry = { ...pinning, "a@1.1.0": { needs: { b: "1.0.2" } } }
    expect(plan(registry, { a: "^1.0.0" }).changes).toMatchObject([
      { kind: "refresh", name: "a", clears: [{ id: "x" }] },
    ])
  })

  it("is an upgrade past the version that only clears the package itself", () => {
    const registry = {
      ...pinning,
      "a@0.9.0": {},
      "a@1.0.0": { flaws: ["y"] },
      "a@1.1.0": { needs: { b: "1.0.0" } },
      "a@1.2.0": { needs: { b: "1.0.1" } },
      "a@1.3.0": {},
    }
    expect(plan(registry, { a: "1.0.0" }).told).toEqual(["upgrade a 1.0.0 1.2.0"])
  })

  it("is an override before a major upgrade, unless that is allowed", () => {
    const registry = { ...pinning, "a@2.0.0": {} }
    expect(plan(registry, { a: "^1.0.0" }).told).toEqual(["override b 1.0.0 1.0.1"])
    expect(plan(registry, { a: "^1.0.0" }, { major: true }).told).toEqual(["upgrade a 1.0.0 2.0.0"])
  })

  it("only shows an override across a major version", () => {
    const planned = plan(
      { "a@1.0.0": pinning["a@1.0.0"], "b@1.0.0": flawed["b@1.0.0"], "b@2.0.0": {} },
      { a: "^1.0.0" },
    )
    expect(planned).toMatchObject({
      told: [],
      toldMajors: ["override b 1.0.0 2.0.0"],
      remaining: [{ reason: "needs --major" }],
    })
  })

  it("goes back only from malware", () => {
    const registry = (flaw) => ({ "b@1.0.0": {}, "b@1.0.1": {}, "b@1.0.2": { flaws: [flaw] } })
    expect(plan(registry("MAL"), { b: "^1.0.2" }).told).toEqual(["upgrade b 1.0.2 1.0.1"])
    expect(plan(registry("x"), { b: "^1.0.2" }).remaining).toMatchObject([{ reason: "no release fixes it" }])
  })

  it("takes a peer along", () => {
    const registry = {
      "a@1.0.0": { flaws: ["x"] },
      "a@1.1.0": { needs: { host: "^1.5.0" }, peers: ["host"] },
      "host@1.0.0": {},
      "host@1.5.0": {},
    }
    expect(plan(registry, { a: "^1.0.0", host: "1.0.0" }).told).toEqual([
      "refresh a 1.0.0 1.1.0",
      "upgrade host 1.0.0 1.5.0",
    ])
  })

  it("promises nothing inside a bundle", () => {
    const planned = plan({ ...flawed, "a@1.0.0": { needs: { b: "^1.0.0" }, bundles: true } }, { a: "^1.0.0" })
    expect(planned).toMatchObject({ told: [], remaining: [{ reason: "comes inside a@1.0.0" }] })
  })

  it("passes over what needs a build or a newer Python", () => {
    const registry = { ...flawed, "b@1.0.1": { needsBuild: true }, "b@1.0.2": { runtime: "^3.12.0" }, "b@1.0.3": {} }
    expect(plan(registry, { b: "1.0.0" }, { ecosystem: "PyPI", runtime: "3.9.0" }).told).toEqual([
      "upgrade b 1.0.0 1.0.3",
    ])
  })

  it("asks the registry nothing for a project without findings", () => {
    expect(plan(pinning, { b: "1.0.1" }).asked).toEqual([])
  })
})

it.each([
  ["npm", "0.1.7", "0.1.12", false],
  ["npm", "0.1.7", "0.2.0", true],
  ["crates.io", "1.2.0", "1.9.0", false],
  ["PyPI", "2023.7.22", "2024.7.4", false],
  ["Go", "0.7.0", "0.23.0", false],
  ["Maven", "5.3.9.RELEASE", "6.0.0", true],
])("in %s, whether %s to %s is a major step is %s", (ecosystem, from, to, isMajor) => {
  expect(isMajorStep(ecosystem, from, to)).toBe(isMajor)
})

const names = ["a", "b", "c", "d", "e"]
const versions = ["1.0.0", "1.1.0", "1.2.0", "2.0.0"]
const caretOr = (pool) =>
  fc.tuple(fc.constantFrom("^", "^", ""), fc.constantFrom(...pool)).map((parts) => parts.join(""))
const needsFrom = (pool, most) => fc.dictionary(fc.constantFrom(...names), caretOr(pool), { maxKeys: most })

/** The first versions need only one another, so that they make a lockfile with one version of each. Cycles occur. */
const registries = fc.record(
  Object.fromEntries(
    names.flatMap((name) =>
      versions.map((version) => [
        `${name}@${version}`,
        fc.record({
          needs: needsFrom(version === "1.0.0" ? [version] : versions, 2).map(({ [name]: _, ...others }) => others),
          flaws: fc.oneof(fc.constant([]), fc.subarray(["x", "y", "low"], { maxLength: 2 })),
          stop: fc.constantFrom(false, false, false, false, true),
        }),
      ]),
    ),
  ),
)

describe.each(["npm", "PyPI", "crates.io"])("any plan for %s", (ecosystem) => {
  const worlds = fc.record({ registry: registries, wanted: needsFrom(["1.0.0"], 3), major: fc.boolean() })
  const plans = fc
    .sample(worlds, 120)
    .map((world) => ({ ...world, ...plan(world.registry, world.wanted, { ecosystem, major: world.major }) }))
  const findingsIn = (registry, tree) =>
    [...releasesOf(tree).values()].flatMap((release) =>
      standingIn(registry, release).findings.map((flaw) => ({ ...flaw, ...release })),
    )
  const labels = (findings) => findings.map((each) => `${keyOf(each)} ${each.id}`).sort()
  const holds = (law) =>
    expect(
      plans
        .filter((each) => !law(each))
        .map(({ registry, wanted, major, told }) => JSON.stringify({ wanted, major, told, registry }))[0],
    ).toBeUndefined()

  it("comes in every kind", () => {
    expect(new Set(plans.flatMap(({ changes }) => changes.map(({ kind }) => kind)))).toEqual(
      new Set(["refresh", "upgrade", "override"]),
    )
  })

  it("brings nothing that the policy stops", () =>
    holds(({ registry, before, tree }) =>
      [...releasesOf(tree).keys()].every((key) => releasesOf(before).has(key) || !registry[key].stop),
    ))

  it("gives each release all that it needs, within its ranges or by an override", () =>
    holds(
      ({ registry, tree }) =>
        [...releasesOf(tree)].every(([key, release]) =>
          Object.entries(registry[key].needs).every(([name, range]) =>
            linksOf(tree, release).some(
              (link) => link.name === name && ranges.fits(link.version, link.declared ? link.range : range),
            ),
          ),
        ) && linksOf(tree, undefined).every(({ version, range }) => ranges.fits(version, range)),
    ))

  it("holds no two versions that exclude each other", () =>
    holds(({ tree }) => {
      const slots = [...releasesOf(tree).values()].map(
        ({ name, version }) => name + { npm: version, PyPI: "", "crates.io": version[0] }[ecosystem],
      )
      return new Set(slots).size === slots.length
    }))

  it("lessens the risk if it changes anything, and changes something if it differs", () =>
    holds(({ registry, before, tree, changes }) => {
      const sign = compareRisk(findingsIn(registry, tree), findingsIn(registry, before))
      return changes.length === 0 ? tree === before : sign < 0
    }))

  it("tells each finding that goes, and each that remains", () =>
    holds(({ registry, before, tree, changes, remaining }) => {
      const after = findingsIn(registry, tree)
      const cleared = changes.flatMap(({ clears }) => clears)
      const isAccountedFor = (finding) =>
        labels(cleared).includes(labels([finding])[0]) ||
        after.some(({ name, id }) => name === finding.name && id === finding.id)
      return (
        String(labels(remaining)) === String(labels(after)) &&
        findingsIn(registry, before).every(isAccountedFor) &&
        labels(cleared).every((label) => !labels(after).includes(label))
      )
    }))

  it("has a change for each declaration that it moves", () =>
    holds(({ tree, changes }) =>
      edgesBelow(tree, undefined).every(
        ({ link }) =>
          link.replaces === undefined ||
          changes.some(({ name, to, kind }) => kind !== "refresh" && keyOf({ name, version: to }) === keyOf(link)),
      ),
    ))

  it("takes no major step of the project's own unless allowed", () =>
    holds(
      ({ major, tree }) =>
        major ||
        edgesBelow(tree, undefined).every(
          ({ link }) => !link.declared || link.version[0] === (link.replaces ?? link.range).replace("^", "")[0],
        ),
    ))

  // An override that is written down also holds for later versions of its parent, which opens new ways.
  it("leaves nothing for a second run, unless it adds an override", () =>
    holds(({ registry, wanted, major, tree, changes }) => {
      if (changes.some(({ kind }) => kind === "override")) return true
      const written = new Map([...tree].map(([key, links]) => [key, links.map(({ replaces: _, ...link }) => link)]))
      return plan(registry, wanted, { ecosystem, major, tree: written }).changes.length === 0
    }))
})
