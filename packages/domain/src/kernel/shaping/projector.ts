import { Predicate, type Schema, SchemaAST } from "effect"
import type { Flags } from "../access/flags.ts"
import { reaches } from "./tier.ts"
import { visibilityOf } from "./visibility.ts"

/** Whom a value is projected for. An audience that is not known sees the least. */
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

interface Field {
  readonly name: string
  readonly project: Projector
}

type Struct = Readonly<Record<string, unknown>>

const copyOf = (value: Struct, fields: ReadonlyArray<Field>): Struct => {
  const shaped: Record<string, unknown> = {}
  for (const { name, project } of fields) {
    const field = value[name]
    if (field !== undefined) shaped[name] = project(field)
  }
  return shaped
}

/** Whether a copy would have the same fields in the same order, so that nobody can tell which of the two they got. */
const hasNothingToHide = (value: Struct, fields: ReadonlyArray<Field>): boolean => {
  let at = 0
  for (const name in value) {
    while (at < fields.length && fields[at]?.name !== name) at++
    if (at === fields.length || value[name] === undefined) return false
  }
  return Object.getPrototypeOf(value) === Object.prototype
}

/** Most of an evaluation's thousands of structs hide nothing, and copying them all would take a tenth of its time. */
const structProjector = (fields: ReadonlyArray<Field>): Projector => {
  const nested = fields.filter(({ project }) => project !== keep)
  return (value) => {
    if (!Predicate.isObject(value)) return value
    if (!hasNothingToHide(value, fields)) return copyOf(value, fields)
    let shaped: Struct = value
    for (const { name, project } of nested) {
      const field = project(value[name])
      if (field !== value[name]) shaped = { ...shaped, [name]: field }
    }
    return shaped
  }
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
  return structProjector(
    ast.propertySignatures
      .filter(({ type }) => isVisible(type, view))
      .map(({ name, type }) => ({ name: String(name), project: compile(type, view) })),
  )
}

const compile = (ast: SchemaAST.AST, view: View): Projector => {
  if (SchemaAST.isObjects(ast)) return compileObject(ast, view)
  if (SchemaAST.isArrays(ast)) {
    // A non-empty array names its item twice.
    const project = compileAlternatives([...new Set([...ast.elements, ...ast.rest])], view)
    return project === keep ? keep : (value) => (Array.isArray(value) && value.length > 0 ? value.map(project) : value)
  }
  // Passed on whole, a class, an Option or a Map would show every field of the struct inside it.
  if (SchemaAST.isDeclaration(ast) && ast.typeParameters.some((type) => compile(type, view) !== keep)) {
    throw new Error("A reply holds its structs in plain structs, arrays and records, not in a class or a container")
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

/**
 * Gives the fields that the view may see, and nothing that the schema does not declare. The result may share parts with
 * the value. The schema is walked once for the whole value, which takes microseconds, so nothing is kept between calls.
 */
export const project = (schema: Schema.Top, view: View, value: unknown): unknown => compile(schema.ast, view)(value)
