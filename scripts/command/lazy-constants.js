// Most of a start would go on building schemas, use cases and layers that the command never touches. So each top-level
// constant of a chunk is made to wait for its first use:
//
//   const Cve = Schema.Struct(…)    becomes    var Cve; function Cve$make() { return used(7), Cve = Schema.Struct(…) }
//   decode(Cve)                     becomes    decode((Cve ?? Cve$make()))
//
// What a chunk imports is such a constant too, so a chunk is read only once something in it is used. The launcher
// provides `used`, by which it learns that its code cache lacks something.
import { analyze } from "eslint-scope"
import { Visitor } from "rolldown/utils"

const readyMade = ["ArrowFunctionExpression", "FunctionExpression", "Literal"]

const isNeverReassigned = ({ references }) => references.every((use) => use.init || !use.isWrite())

/** The statements that declare one constant whose value takes work to make, by its variable. */
const lazyDeclarationsOf = (program, variables) => {
  const lazy = new Map()
  const ready = new Set()
  const isReady = (variable) => variable?.defs[0]?.type === "FunctionName" || ready.has(variable)
  for (const statement of program.body) {
    const [{ id, init } = {}, second] = statement.declarations ?? []
    const variable = init && !second ? variables.get(id.name) : undefined
    // A constant that nothing reads is there for its effect.
    if (variable === undefined || variable.references.length < 2 || !isNeverReassigned(variable)) continue
    const isAlias = init.type === "Identifier" && isReady(variables.get(init.name))
    if (isAlias || readyMade.includes(init.type)) ready.add(variable)
    else lazy.set(variable, statement)
  }
  return lazy
}

/** Rolldown ends a chunk with `Object.defineProperty(exports, "name", { …, get() { return local } })` for each export. */
const exportOf = ({ expression }) => {
  const [target, name, descriptor] = expression?.callee?.property?.name === "defineProperty" ? expression.arguments : []
  const getter = target?.name === "exports" ? descriptor.properties.find(({ key }) => key.name === "get") : undefined
  const local = getter?.value.body.body?.[0].argument
  return local?.type === "Identifier" ? { name: name.raw, local } : undefined
}

/** Rolldown imports one of Node's modules in two statements, which would look like a variable that changes. */
export const withImportsAsConstants = (code) =>
  [...code.matchAll(/^(\w+) = ([\w$.]*__toESM)\(\1(.*)\);$/gm)].reduce(
    (edited, [statement, name, convert, mode]) =>
      edited
        .replace(statement, "")
        .replace(new RegExp(`^let ${name} = (.*);$`, "m"), (_, value) => `let ${name} = ${convert}(${value}${mode});`),
    code,
  )

export const deferConstants = (program, edited) => {
  const [, { set: variables }] = analyze(program, { ecmaVersion: 2025, sourceType: "commonjs" }).scopes
  const shorthands = new Set()
  new Visitor({ Property: ({ shorthand, value }) => shorthand && shorthands.add(value.start) }).visit(program)

  const lazy = lazyDeclarationsOf(program, variables)
  for (const [index, [{ name, references }, { start, end, declarations }]] of [...lazy].entries()) {
    edited.overwrite(start, declarations[0].start, `var ${name}; function ${name}$make() { return used(${index}), `)
    edited.appendLeft(end, "}")
    for (const { identifier } of references.filter((use) => !use.init)) {
      edited.appendRight(identifier.start, shorthands.has(identifier.start) ? `${name}: (` : "(")
      edited.prependLeft(identifier.end, ` ?? ${name}$make())`)
    }
  }
  // A getter costs more to load and to call than a value, so only what is lazy or may change keeps one.
  for (const statement of program.body) {
    const { name, local } = exportOf(statement) ?? {}
    const variable = variables.get(local?.name)
    if (variable === undefined || lazy.has(variable) || !isNeverReassigned(variable)) continue
    edited.overwrite(statement.start, statement.end, `exports[${name}] = ${local.name};`)
  }
}
