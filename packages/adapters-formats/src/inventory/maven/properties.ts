import type { Place, Pom, Written } from "./pom.ts"
import type { Invocation } from "./profiles.ts"

/** No coordinate or address is longer. It stops properties that double each other from filling the memory. */
const maxLength = 1000
const maxNesting = 32

const reference = /\$\{([^${}]{1,200})\}/g

/** Where a version is spelt out, and so where it can be changed. */
export interface VersionSource {
  /** The version's own element, or that of the last property that it goes through. Absent in a published POM. */
  readonly place: Place | undefined
  /** Set if the version is the whole value of that property. */
  readonly property?: string
}

const modelValues = ({ group, artifact, version, packaging, parent }: Pom): ReadonlyMap<string, string | undefined> =>
  new Map([
    ["groupId", group],
    ["artifactId", artifact],
    ["version", version],
    ["packaging", packaging],
    ["parent.groupId", parent?.group],
    ["parent.artifactId", parent?.artifact],
    ["parent.version", parent?.version],
  ])

/**
 * Fills in `${…}` as Maven does, and leaves what it cannot. The environment is left out on purpose: a POM could
 * otherwise put a secret into an address that is fetched, or into a report.
 */
export const propertiesOf = (pom: Pom, declared: ReadonlyMap<string, Written>, invocation: Invocation) => {
  const model = modelValues(pom)
  const unplaced = (text: string | undefined): Written | undefined => (text === undefined ? undefined : { text })
  const lookUp = (name: string): Written | undefined =>
    unplaced(model.get(/^(?:project|pom)\.(.*)/.exec(name)?.[1] ?? "") ?? invocation.userProperties.get(name)) ??
    declared.get(name) ??
    unplaced(name.startsWith("env.") ? undefined : (invocation.systemProperties.get(name) ?? model.get(name)))

  const values = new Map<string, string | undefined>()
  const propertyOf = (name: string, depth: number): string | undefined => {
    if (values.has(name) || depth > maxNesting) return values.get(name)
    // A property that refers to itself finds this, and stays as it is written.
    values.set(name, undefined)
    const text = lookUp(name)?.text
    const value = text === undefined || text.length > maxLength ? undefined : fill(text, depth + 1)
    values.set(name, value)
    return value
  }
  const fill = (text: string, depth = 0): string => {
    if (!text.includes("${") || text.length > maxLength) return text
    const filled = text.replace(reference, (whole, name: string) => propertyOf(name, depth) ?? whole)
    return filled.length > maxLength ? text : filled
  }

  const sourceOf = ({ text, place }: Written, depth = 0): VersionSource => {
    const property = /^\$\{([^${}]+)\}$/.exec(text)?.[1]
    const value = property === undefined || depth > maxNesting ? undefined : lookUp(property)
    return property === undefined || value === undefined ? { place } : { property, ...sourceOf(value, depth + 1) }
  }

  return { fill, sourceOf }
}

export const hasUnknownProperty = (text: string): boolean => text.includes("${")
