import fc from "fast-check"
import { bomImport, dependency, elements, property } from "./maven.ts"

const names = ["a", "b", "c", "d", "e", "f", "h", "i"]
const versions = ["1", "2", "3"]

const seldom = (arbitrary, oneIn) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary, weight: 1 })
const name = fc.constantFrom(...names)
const version = fc.constantFrom(...versions)

const declaration = (written) =>
  fc.record({
    name,
    version: written,
    scope: seldom(fc.constantFrom("compile", "runtime", "provided", "test", "test"), 3),
    optional: seldom(fc.constant("true"), 10),
    type: seldom(fc.constantFrom("test-jar", "pom", "war"), 15),
    classifier: seldom(fc.constant("tests"), 20),
    exclusions: seldom(fc.array(fc.constantFrom(...names, "*"), { minLength: 1, maxLength: 2 }), 5),
  })

const worldOf = (written) => {
  const some = (maxLength, minLength = 0) =>
    fc.uniqueArray(declaration(written), { minLength, maxLength, selector: ({ name }) => name })
  const section = (most, least) =>
    fc.record({ dependencies: some(most, least), managed: some(2), v: seldom(version, 2), imports: seldom(version, 5) })
  const activation = fc.constantFrom(
    { activeByDefault: "true" },
    { property: elements({ name: "!skip" }) },
    { property: elements({ name: "absent" }) },
    { jdk: "[1.8,)" },
    { jdk: "1.4" },
    { os: elements({ family: "windows" }) },
  )
  const profiles = seldom(fc.array(fc.record({ activation, section: section(1) }), { maxLength: 2 }), 4)
  const model = (most, least) => fc.record({ section: section(most, least), parent: seldom(version, 3), profiles })
  const exactly = (length, each) => fc.array(each, { minLength: length, maxLength: length })
  return fc.record({
    project: model(4, 2),
    parents: exactly(versions.length, fc.record({ section: section(1), profiles })),
    boms: exactly(versions.length, some(4, 1)),
    releases: exactly(names.length * versions.length, fc.record({ model: model(3), movedTo: seldom(name, 8) })),
  })
}

const plain = fc.oneof(version, version, fc.constantFrom(property("v"), "managed"))
const ranged = fc.oneof(
  { arbitrary: plain, weight: 6 },
  { arbitrary: fc.constantFrom("[2,)", "[1,3)", "[2]"), weight: 1 },
)

/**
 * A project and its repository in the group `group`, where a few artifacts ask for each other in every way. There are no
 * cycles, and all versions of an artifact move together: otherwise Maven's answer hangs on what lies below the losers.
 */
const render = ({ project, parents, boms, releases }, group) => {
  const toXml = ({ name, version, exclusions, ...rest }, fallback) =>
    dependency(`${group}:${name}:${version === "managed" ? fallback : version}`, {
      ...rest,
      exclusions: exclusions?.map((each) => `${group}:${each}:`),
    })
  const toSection = ({ dependencies, managed, v, imports }, own) => {
    const asked = dependencies.filter(({ name }) => name > own)
    const open = asked.filter(({ version }) => version === "managed")
    const pins = [
      ...open.map((each) => ({ ...each, scope: undefined })),
      ...managed.filter((each) => !open.some(({ name }) => name === each.name)),
    ]
    return {
      properties: v && { v },
      dependencies: asked.map((each) => toXml(each, "")),
      managed: [...pins.map((each) => toXml(each, "2")), ...(imports ? [bomImport(`${group}:bom:${imports}`)] : [])],
    }
  }
  const toParts = ({ section, parent, profiles }, own) => ({
    ...toSection({ ...section, v: section.v ?? (parent ? undefined : "1") }, own),
    ...(parent && { parent: `${group}:parent:${parent}`, relativePath: "" }),
    profiles: profiles?.map((profile, index) => ({
      id: `p${index}`,
      activation: elements(profile.activation),
      ...toSection(profile.section, own),
    })),
  })
  const published = {}
  versions.forEach((each, index) => {
    published[`${group}:parent:${each}`] = { packaging: "pom", ...toParts(parents[index], names.at(-2)) }
    published[`${group}:bom:${each}`] = {
      packaging: "pom",
      properties: { v: each },
      managed: boms[index].map((entry) => toXml(entry, "3")),
    }
    names.forEach((own, place) => {
      const [{ model }, { movedTo }] = [releases[index * names.length + place], releases[place]]
      const parts = toParts(own === names.at(-1) ? { ...model, parent: undefined } : model, own)
      published[`${group}:${own}:${each}`] = movedTo > own ? { relocation: `${group}:${movedTo}:${each}` } : parts
    })
  })
  return { project: toParts(project, ""), published }
}

/** Every third world has version ranges. */
export const mavenWorlds = (count) =>
  [...fc.sample(worldOf(plain), (count * 2) / 3), ...fc.sample(worldOf(ranged), count / 3)].map((world, index) =>
    render(world, `w${index}`),
  )
