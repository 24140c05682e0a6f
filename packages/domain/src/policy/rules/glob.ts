/** Finds one part of a pattern, at `from` or later, and gives the index past its end, or -1. */
type Finder = (text: string, from: number) => number

const toRegExp = (part: string, flags: string): RegExp =>
  new RegExp(part.replace(/[\\^$.+()[\]{}|]/g, "\\$&").replaceAll("?", "."), `s${flags}`)

const finderOf = (part: string): Finder => {
  if (!part.includes("?")) {
    return (text, from) => {
      const at = text.indexOf(part, from)
      return at < 0 ? at : at + part.length
    }
  }
  const pattern = toRegExp(part, "g")
  return (text, from) => {
    pattern.lastIndex = from
    return pattern.test(text) ? pattern.lastIndex : -1
  }
}

const fitterOf = (part: string): ((text: string, at: number) => boolean) => {
  if (!part.includes("?")) return (text, at) => text.startsWith(part, at)
  const pattern = toRegExp(part, "y")
  return (text, at) => {
    pattern.lastIndex = at
    return pattern.test(text)
  }
}

export const hasWildcard = (pattern: string): boolean => /[*?]/.test(pattern)

/** The parts between two stars, which have to be searched for. The first and the last have a fixed place. */
export const innerParts = (pattern: string): ReadonlyArray<string> =>
  pattern
    .split("*")
    .slice(1, -1)
    .filter((part) => part !== "")

/**
 * `*` is any run of characters and `?` any one. Names are not paths, so `*` crosses `/`: `@acme*` covers a scope.
 * Each inner part is taken where it first occurs, which is never wrong, so the name is read once and nothing is retried.
 */
export const compileGlob = (pattern: string): ((text: string) => boolean) => {
  const [head = "", ...rest] = pattern.split("*")
  const tail = rest.at(-1)
  const startsWithHead = fitterOf(head)
  if (tail === undefined) return (text) => text.length === head.length && startsWithHead(text, 0)
  const [endsWithTail, finders] = [fitterOf(tail), innerParts(pattern).map(finderOf)]
  return (text) => {
    const end = text.length - tail.length
    if (end < head.length || !startsWithHead(text, 0) || !endsWithTail(text, end)) return false
    let at = head.length
    for (const find of finders) {
      at = find(text, at)
      if (at < 0 || at > end) return false
    }
    return true
  }
}

/** Whether a name matches any of the patterns. Plain names, however many, cost one lookup. */
export const compileGlobs = (patterns: ReadonlyArray<string>): ((text: string) => boolean) => {
  const names = new Set(patterns.filter((pattern) => !hasWildcard(pattern)))
  const globs = patterns.filter(hasWildcard).map(compileGlob)
  return (text) => names.has(text) || globs.some((matches) => matches(text))
}

export const matchesGlob = (pattern: string, text: string): boolean => compileGlob(pattern)(text)
