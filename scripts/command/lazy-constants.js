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

/** The statements that declare constants whose values take work to make, each with its variables. */
const lazyDeclarationsOf = (program, scopes, variables) => {
  const ready = new Set()
  const isReady = (variable) => variable?.defs[0]?.type === "FunctionName" || ready.has(variable)
  return program.body.flatMap((statement) => {
    const [{ id, init } = {}, second] = statement.declarations ?? []
    const declared = init && !second ? scopes.getDeclaredVariables(statement) : []
    // A constant that nothing reads is there for its effect.
    const isUnread = id?.type === "Identifier" && declared[0]?.references.length === 1
    if (declared.length === 0 || isUnread || !declared.every(isNeverReassigned)) return []
    const isAlias = init.type === "Identifier" && isReady(variables.get(init.name))
    if (id.type !== "Identifier" || !(isAlias || readyMade.includes(init.type))) return [{ statement, declared }]
    ready.add(declared[0])
    return []
  })
}

/** The text to put around `name = value`, or around `{ a, b } = value`, whose names are made together and once. */
const makersOf = (names, isPattern, index) => {
  if (!isPattern) return [`var ${names}; function ${names}$make() { return used(${index}), `, "; }"]
  const [all, done] = [`${names[0]}$makeAll`, `${names[0]}$done`]
  const each = names.map((name) => `function ${name}$make() { return ${done} || ${all}(), ${name}; }`)
  return [`var ${names}, ${done}; ${each.join(" ")} function ${all}() { used(${index}), (`, `), ${done} = true; }`]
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
  [...code.matchAll(/^(\w+) = (require_rolldown_runtime\.[\w$]+)\(\1(.*)\);$/gm)].reduce(
    (edited, [statement, name, convert, mode]) =>
      edited
        .replace(statement, "")
        .replace(new RegExp(`^let ${name} = (.*);$`, "m"), (_, value) => `let ${name} = ${convert}(${value}${mode});`),
    code,
  )

export const deferConstants = (program, edited) => {
  const scopes = analyze(program, { ecmaVersion: 2025, sourceType: "commonjs" })
  const variables = scopes.acquire(program, true).set
  const shorthands = new Set()
  new Visitor({ Property: ({ shorthand, value }) => shorthand && shorthands.add(value.start) }).visit(program)

  const declarations = lazyDeclarationsOf(program, scopes, variables)
  for (const [index, { statement, declared }] of declarations.entries()) {
    const [{ id, start, end }] = statement.declarations
    const names = declared.map(({ name }) => name)
    const [before, after] = makersOf(names, id.type !== "Identifier", index)
    edited.overwrite(statement.start, start, before)
    edited.appendLeft(end, after)
  }
  const lazy = new Set(declarations.flatMap(({ declared }) => declared))
  for (const { name, references } of lazy) {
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
