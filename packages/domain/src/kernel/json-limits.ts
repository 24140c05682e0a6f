import { plural } from "./text.ts"

export interface JsonLimits<Cause = string> {
  readonly depth: number
  readonly values: number
  /** The most members that one array or object may have, unless the text before it matches `except`. */
  readonly members?: { readonly most: number; readonly except: RegExp; readonly cause: () => Cause }
}

/** The largest request, for verdicts on a listing of 100,000 files, has 600,000 values. */
export const requestJsonLimits: JsonLimits = { depth: 64, values: 1_000_000 }

/** For files. An old package-lock.json takes two levels for each level of dependencies. */
export const fileJsonLimits: JsonLimits = { depth: 256, values: 5_000_000 }

const [quote, backslash, comma] = [0x22, 0x5c, 0x2c]

const endOfString = (text: string, start: number): number => {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let escapes = 0
    while (text.charCodeAt(end - escapes - 1) === backslash) escapes++
    if (escapes % 2 === 0) return end
  }
  return text.length
}

interface Container {
  readonly start: number
  commas: number
}

const textBefore = (text: string, { start }: Container): string => text.slice(Math.max(0, start - 64), start)

/**
 * Says which limit a JSON text exceeds, if any, without parsing it. `JSON.parse` cannot be interrupted, and needs about
 * fifty bytes of memory for each two bytes of `[[[…]]]`.
 */
export const jsonExcess = <Cause = string>(text: string, limits: JsonLimits<Cause>): string | Cause | undefined => {
  const { members } = limits
  const outer: Array<Container> = []
  let [inner, values] = [{ start: 0, commas: 0 }, 0]
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code === quote) at = endOfString(text, at)
    else if (code === 0x5d || code === 0x7d) inner = outer.pop() ?? inner
    else if (code === 0x5b || code === 0x7b) {
      if (outer.push(inner) > limits.depth) return `is nested more than ${limits.depth} levels deep`
      inner = { start: at, commas: 0 }
      values++
    } else if (code === comma) {
      if (++inner.commas === members?.most && !members.except.test(textBefore(text, inner))) return members.cause()
      values++
    }
    if (values > limits.values) return `has more than ${plural(limits.values, "value")}`
  }
  return undefined
}
