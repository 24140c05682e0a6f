import { scopeOfGroups } from "../group-scope.ts"

export interface GemDeclaration {
  readonly name: string
  readonly dev: boolean | null
  readonly line: number
}

const symbolsIn = (text: string): ReadonlyArray<string> =>
  text.replace(/%[iw](?=[[(])|\boptional(:|\s*=>).*|\bdo\b.*/g, "").match(/[a-z]\w*/gi) ?? []

const groupOption = /(?:\bgroups?:|:groups?\s*=>)\s*((?:%[iw])?[[(][^\])]*|["':]\w+)/

/**
 * The gems that a Gemfile names. It is Ruby and is not run, so a `group` block is taken to end where its indentation does.
 * A gem that is left outside by that counts for production.
 */
export const gemsDeclaredIn = (text: string): ReadonlyArray<GemDeclaration> => {
  const declarations: Array<GemDeclaration> = []
  let blocks: ReadonlyArray<{ readonly indent: number; readonly groups: ReadonlyArray<string> }> = []
  for (const [index, written] of text.split("\n").entries()) {
    const line = written.replace(/(^|\s)#.*/, "")
    const indent = line.search(/\S/)
    if (indent < 0) continue
    blocks = blocks.filter((block) => block.indent < indent).slice(0, 8)
    const opened = /^\s*group[ (](.*\bdo)$/.exec(line)?.[1]
    if (opened !== undefined) blocks = [...blocks, { indent, groups: symbolsIn(opened).slice(0, 16) }]
    const name = /^\s*gem[ (]+["']([\w.-]+)["']/.exec(line)?.[1]
    if (name === undefined) continue
    const groups = [...blocks.flatMap((block) => block.groups), ...symbolsIn(groupOption.exec(line)?.[1] ?? "")]
    declarations.push({ name, dev: groups.length > 0 && scopeOfGroups(groups), line: index + 1 })
  }
  return declarations
}
