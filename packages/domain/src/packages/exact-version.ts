import { conventions, type Ecosystem } from "./ecosystem.ts"
import { isExactVersion } from "./versions/version.ts"

/** What Go writes for a module that has no version, such as one that a folder replaces. */
const goPlaceholder = /^v?\d+\.0\.0-00010101000000-0{12}$/

const wildcard = /\.x($|[.-])/i

/**
 * A version from before its ecosystem's present rules, such as npm's `0.4.0rc7`. Bare numbers such as `4.1` do not
 * match: npm reads them as a range.
 */
const olderThanTheRules = /^v?\d[\d.]*[a-z_-][\w.-]*$/i

/** False for a range, a tag, a branch, a variable or a placeholder, each of which may stand for many releases. */
export const namesOneRelease = (ecosystem: Ecosystem, text: string): boolean => {
  if (ecosystem === "Go" && goPlaceholder.test(text)) return false
  if (isExactVersion(conventions[ecosystem].versions, text)) return true
  return olderThanTheRules.test(text) && !wildcard.test(text)
}
