import { packageOf, readSelector } from "./package-json.ts"
import { type RangeSpan, withLinesAt } from "./spans.ts"

/** A top-level key with the indented lines, comments and blank lines after it. */
const blockOf = (text: string, key: string): RegExpExecArray | null =>
  new RegExp(
    `^${key}:[^\\r\\n]*(?:(?:\\r?\\n(?:[ \\t]*#[^\\r\\n]*|[ \\t]*))*?\\r?\\n[ \\t]+[^\\s#][^\\r\\n]*)*`,
    "m",
  ).exec(text)

const entry =
  /^[ \t]+(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'#][^\s]*)):[ \t]+(?:&\S+[ \t]+)?(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'#](?:[^\s]|[ \t](?![ \t]*(?:#|\r?$)))*))/dgm

const entriesUnder = (text: string, key: string) => {
  const block = blockOf(text, key)
  return [...(block?.[0] ?? "").matchAll(entry)].map((match) => {
    const [start = 0, end = 0] = match.indices?.slice(4).find(Boolean) ?? []
    const offset = block?.index ?? 0
    const span = {
      range: match[0].slice(start - match.index, end - match.index),
      start: offset + start,
      end: offset + end,
    }
    return { key: match.slice(1, 4).find(Boolean) ?? "", span }
  })
}

/** Catalogues and overrides, in pnpm-workspace.yaml. Yarn's catalogues in .yarnrc.yml have the same form. */
export const workspaceYamlSpans = (text: string): ReadonlyArray<RangeSpan> => [
  ...[...entriesUnder(text, "catalog"), ...entriesUnder(text, "catalogs")].map(
    ({ key, span }): RangeSpan => ({ ...span, name: packageOf(key, span.range), role: "shared" }),
  ),
  ...entriesUnder(text, "overrides").map(
    ({ key, span }): RangeSpan => ({ ...span, ...readSelector(key), role: "override" }),
  ),
]

export const withPnpmOverride = (given: string, selector: string, range: string): string => {
  const text = given.replace(/^overrides:[ \t]*\{[ \t]*\}/m, "overrides:")
  const block = blockOf(text, "overrides")
  const indent = /^([ \t]+)[^\s#]/m.exec(block?.[0] ?? "")?.[1] ?? "  "
  const line = `${indent}'${selector}': ${range}`
  return block
    ? withLinesAt(text, block.index + block[0].length, [line])
    : withLinesAt(text, text.length, [...(text.trim() ? [""] : []), "overrides:", line])
}
