import { conventions } from "@glacis/domain/packages/ecosystem"
import { maxVersionLength } from "@glacis/domain/packages/versions/version"
import { type Accepts, exactly } from "../manifest.ts"

const { versions } = conventions.Maven

const compare = (a: string, b: string): number => versions.compare(versions.parse(a), versions.parse(b))

const inIntervals = (written: string): Accepts | undefined => {
  if (written.length > maxVersionLength) return undefined
  const intervals = [...written.replaceAll(" ", "").matchAll(/([[(\]])([\w.-]*)(?:,([\w.-]*))?([\])[])/g)]
  if (intervals.length === 0) return undefined
  return (version) =>
    intervals.some(
      ([, opening, lowest = "", highest = lowest, closing]) =>
        (lowest === "" || compare(version, lowest) >= (opening === "[" ? 0 : 1)) &&
        (highest === "" || compare(version, highest) <= (closing === "]" ? 0 : -1)),
    )
}

/** A version or a range that the build takes as it is written. */
export const strictly = (written: string): Accepts | undefined =>
  written.endsWith("+")
    ? (version) => version.startsWith(written.slice(0, -1))
    : (exactly("Maven", written) ?? inIntervals(written))

/** Gradle raises a version to what other dependencies need, unless it ends in `!!`. */
export const atLeast = (written: string): Accepts | undefined => {
  if (written.includes("!!")) return strictly(written.slice(0, written.indexOf("!!")))
  const lowest =
    written.length > maxVersionLength ? undefined : /^[[(\]]?(\d[\w.-]*?)(\.?\+|,.*|\])?$/.exec(written)?.[1]
  return lowest === undefined ? undefined : (version) => compare(version, lowest) >= 0
}
