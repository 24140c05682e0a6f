import type { Profile } from "./pom.ts"
import { admits, isRange } from "./version-range.ts"
import { textOf, type XmlNode } from "./xml-tree.ts"

/** What a run of Maven is given beside the POMs. */
export interface Invocation {
  /** As by `-D`. They outrank the project's own. */
  readonly userProperties: ReadonlyMap<string, string>
  /** `java.version`, `os.name`, `env.CI` and the like. */
  readonly systemProperties: ReadonlyMap<string, string>
  /** As by `-P`: true for `id`, false for `!id`. */
  readonly profiles: ReadonlyMap<string, boolean>
}

/** `!` before a condition turns it around. */
const holds = (condition: string, test: (wanted: string) => boolean): boolean =>
  condition.startsWith("!") ? !test(condition.slice(1)) : test(condition)

const isOfFamily = (system: string, family: string): boolean =>
  family === "unix" ? !system.includes("windows") : system.includes(family === "dos" ? "windows" : family)

const matchesSystem = (os: XmlNode, properties: Invocation["systemProperties"]): boolean => {
  const actual = (name: string): string => properties.get(`os.${name}`)?.toLowerCase() ?? ""
  return (
    os.children.length > 0 &&
    os.children.every(({ name, text }) =>
      holds(text.toLowerCase(), (wanted) =>
        name === "family" ? isOfFamily(actual("name"), wanted) : actual(name) === wanted,
      ),
    )
  )
}

/** Maven compares three numbers of a JDK's version, and takes `[9,` for `[9,)`. */
const matchesJdk = (wanted: string, version: string): boolean =>
  isRange(wanted)
    ? admits(
        /[\])]$/.test(wanted) ? wanted : `${wanted}${wanted.includes(",") ? "" : ","})`,
        version.replace(/[_+-].*/, ""),
      )
    : version.startsWith(wanted)

const isActivated = (
  activation: XmlNode | undefined,
  { userProperties, systemProperties }: Invocation,
  exists: (path: string) => boolean,
): boolean => {
  const outcomes = (activation?.children ?? []).flatMap((condition): boolean | ReadonlyArray<never> => {
    switch (condition.name) {
      case "jdk":
        return holds(condition.text, (wanted) => matchesJdk(wanted, systemProperties.get("java.version") ?? ""))
      case "os":
        return matchesSystem(condition, systemProperties)
      case "property": {
        const [name = "", wanted] = [textOf(condition, "name"), textOf(condition, "value")]
        const propertyOf = (key: string) => userProperties.get(key) ?? systemProperties.get(key)
        return wanted === undefined
          ? holds(name, (key) => Boolean(propertyOf(key)))
          : holds(wanted, (value) => propertyOf(name.replace(/^!/, "")) === value)
      }
      case "file": {
        const [present, missing] = [textOf(condition, "exists"), textOf(condition, "missing")]
        return present === undefined ? missing !== undefined && !exists(missing) : exists(present)
      }
      default:
        return []
    }
  })
  return outcomes.length > 0 && outcomes.every(Boolean)
}

/** `activeByDefault` counts only while no other profile of the same file is active. */
export const activeProfiles = (
  profiles: ReadonlyArray<Profile>,
  invocation: Invocation,
  exists: (path: string) => boolean = () => false,
): ReadonlyArray<Profile> => {
  const active = profiles.filter(
    ({ id, activation }) => invocation.profiles.get(id) ?? isActivated(activation, invocation, exists),
  )
  if (active.length > 0) return active
  return profiles.filter(({ id, activation }) => isActiveByDefault(activation) && !invocation.profiles.has(id))
}

export const isActiveByDefault = (activation: XmlNode | undefined): boolean =>
  textOf(activation, "activeByDefault") === "true"
