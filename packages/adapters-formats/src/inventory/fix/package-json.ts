import { findNodeAtLocation, type Node, type ParseError, parseTree } from "jsonc-parser"
import { lineEndOf, type RangeSpan, spliced } from "./spans.ts"

const membersOf = (node: Node | undefined): ReadonlyArray<readonly [string, Node]> =>
  node?.type === "object"
    ? (node.children ?? []).flatMap(({ children: [key, value] = [] }) =>
        key && value ? [[String(key.value), value] as const] : [],
      )
    : []

/** An alias is declared under another name than its package's. */
export const packageOf = (key: string, range: string): string => /^npm:(@?[^@]+)@/.exec(range)?.[1] ?? key

const spanOf = (key: string, { value, offset, length }: Node) => ({
  name: packageOf(key, String(value)),
  range: String(value),
  start: offset + 1,
  end: offset + length - 1,
})

/** Reads `a`, `a@<2`, pnpm's `b@1>a`, and Yarn's `b/a` with any globs before it. */
export const readSelector = (selector: string) => {
  const steps = /[^@\s|]>[^\d=\s]/.test(selector)
    ? selector.split(/(?<=[^@\s|])>(?=[^\d=\s])/)
    : (selector.match(/(@[^/]+\/)?[^/]+/g) ?? [])
  const nameIn = (step: string): string => step.replace(/(?<=.)@.*/s, "")
  const [last = "", parent] = steps.filter((step) => step !== "**").reverse()
  return { name: nameIn(last), parent: parent && nameIn(parent), isSelective: last !== nameIn(last) }
}

const overridesIn = (table: Node | undefined, outer?: string): ReadonlyArray<RangeSpan> =>
  membersOf(table).flatMap(([key, node]): ReadonlyArray<RangeSpan> => {
    const { name, parent = outer, isSelective } = readSelector(key)
    if (node.type !== "string") return overridesIn(node, name)
    const target = key === "." ? { name: outer ?? key } : { name, parent, isSelective }
    return [{ ...spanOf(name, node), ...target, role: "override" }]
  })

const dependencyTables = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"]

export const packageJsonSpans = (text: string): ReadonlyArray<RangeSpan> => {
  const errors: Array<ParseError> = []
  const top = parseTree(text, errors)
  if (errors.length > 0) return []
  const at = (...path: Array<string>) => top && findNodeAtLocation(top, path)
  const declared = dependencyTables.flatMap((table) =>
    membersOf(at(table)).flatMap(([key, node]) =>
      node.type === "string" ? [{ table, span: { ...spanOf(key, node), role: "dependency" as const } }] : [],
    ),
  )
  // A peer range is a promise to the package's users. It counts only where nothing else installs the package.
  const installed = new Set(declared.flatMap(({ table, span }) => (table === "peerDependencies" ? [] : [span.name])))
  return [
    ...declared.flatMap(({ table, span }) => (table === "peerDependencies" && installed.has(span.name) ? [] : [span])),
    ...[at("overrides"), at("resolutions"), at("pnpm", "overrides")].flatMap((table) => overridesIn(table)),
  ]
}

export const hasJsonMember = (text: string, path: ReadonlyArray<string>): boolean => {
  const top = parseTree(text)
  return top !== undefined && findNodeAtLocation(top, [...path]) !== undefined
}

/** Sets a member, adding it last in its object with the file's own indentation. No other character changes. */
export const withJsonMember = (text: string, path: ReadonlyArray<string>, value: string): string => {
  let [node, depth] = [parseTree(text), 0]
  for (const key of path) {
    const [, child] = membersOf(node).findLast(([name]) => name === key) ?? []
    if (child === undefined) break
    ;[node, depth] = [child, depth + 1]
  }
  if (node === undefined) return text
  const [indent, lineEnd] = [/^\s*\{\s*?\n([ \t]+)/.exec(text)?.[1] ?? "", lineEndOf(text)]
  const written = (member: unknown): string =>
    JSON.stringify(member, null, indent).replaceAll("\n", lineEnd + indent.repeat(depth))
  const nested = path.slice(depth).reduceRight<unknown>((inner, key) => ({ [key]: inner }), value)
  const end = node.offset + node.length
  // npm spells the override of a package that has overrides below it as ".".
  if (depth === path.length && node.type === "object") return withJsonMember(text, [...path, "."], value)
  if (depth < path.length && node.type === "string")
    return withJsonMember(spliced(text, node.offset, end, written({ ".": node.value })), path, value)
  const last = node.type === "object" ? node.children?.at(-1) : undefined
  if (last === undefined) return spliced(text, node.offset, end, written(nested))
  const offset = last.offset + last.length
  return spliced(text, offset, offset, `,${written(nested).slice(1, -1).trimEnd()}`)
}
