import { Predicate, type Schema, SchemaAST } from "effect"
import type { Flags } from "../access/flags.ts"
import { reaches } from "./tier.ts"
import { visibilityOf } from "./visibility.ts"

export interface View {
  readonly audience: string
  readonly flags: Flags
}

type Projector = (value: unknown) => unknown

const keep: Projector = (value) => value

const isVisible = (field: SchemaAST.AST, { audience, flags }: View): boolean => {
  const { from, flags: needed } = visibilityOf(field) ?? { from: "internal", flags: [] }
  return reaches(audience, from) && needed.every((flag) => flags.has(flag))
}

/**
 * Written out as code, since one loop for all shapes is several times slower, and took a tenth of an evaluation's time.
 * Nothing enters the code but the names of a schema's fields, quoted.
 */
const copierOf = (fields: ReadonlyArray<{ readonly name: string; readonly project: Projector }>): Projector => {
  const lines = fields.map(({ name, project }, index) => {
    const [key, copy] = [JSON.stringify(name), project === keep ? "field" : `fields[${index}].project(field)`]
    return `if ((field = value[${key}]) !== undefined) shaped[${key}] = ${copy};`
  })
  const body = `if (!isObject(value)) return value; const shaped = {}; let field; ${lines.join(" ")} return shaped`
  return new Function("isObject", "fields", `return (value) => { ${body} }`)(Predicate.isObject, fields)
}

const compileObject = (ast: SchemaAST.Objects, view: View): Projector => {
  const [entries] = ast.indexSignatures
  if (entries !== undefined) {
    if (ast.propertySignatures.length > 0) throw new Error("A reply is a struct or a record, never both")
    const projectEntry = compile(entries.type, view)
    if (projectEntry === keep) return keep
    return (value) =>
      Predicate.isObject(value)
        ? Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, projectEntry(entry)]))
        : value
  }
  return copierOf(
    ast.propertySignatures
      .filter(({ type }) => isVisible(type, view))
      .map(({ name, type }) => ({ name: String(name), project: compile(type, view) })),
  )
}

const compile = (ast: SchemaAST.AST, view: View): Projector => {
  if (SchemaAST.isObjects(ast)) return compileObject(ast, view)
  if (SchemaAST.isArrays(ast)) {
    const project = compileAlternatives([...ast.elements, ...ast.rest], view)
    return project === keep ? keep : (value) => (Array.isArray(value) && value.length > 0 ? value.map(project) : value)
  }
  if (SchemaAST.isSuspend(ast)) throw new Error("A reply cannot be recursive")
  return SchemaAST.isUnion(ast) ? compileAlternatives(ast.types, view) : keep
}

/** Choosing between two shapes would need the value's hidden fields, so a union may hold one and any scalars. */
const compileAlternatives = (types: ReadonlyArray<SchemaAST.AST>, view: View): Projector => {
  const [shape = keep, ...others] = types.map((type) => compile(type, view)).filter((project) => project !== keep)
  if (others.length > 0) throw new Error("A union in a reply can hold one struct at most")
  return shape
}

const compiled = new WeakMap<Flags, WeakMap<SchemaAST.AST, Map<string, Projector>>>()

/** Copies the fields that the view may see, and nothing that the schema does not declare. */
export const project = (schema: Schema.Top, view: View, value: unknown): unknown => {
  const bySchema = compiled.get(view.flags) ?? new WeakMap<SchemaAST.AST, Map<string, Projector>>()
  const byAudience = bySchema.get(schema.ast) ?? new Map<string, Projector>()
  let projector = byAudience.get(view.audience)
  if (projector === undefined) {
    projector = compile(schema.ast, view)
    compiled.set(view.flags, bySchema.set(schema.ast, byAudience.set(view.audience, projector)))
  }
  return projector(value)
}
