import { visibilityOf } from "@glacis/domain/kernel/shaping/visibility"
import { Record as Records, SchemaAST } from "effect"
import { snakeToPascal } from "effect/String"
import {
  GraphQLBoolean,
  type GraphQLFieldConfigMap,
  GraphQLFloat,
  type GraphQLInputType,
  GraphQLInt,
  GraphQLList,
  GraphQLNonNull,
  GraphQLObjectType,
  type GraphQLOutputType,
  GraphQLScalarType,
  GraphQLString,
} from "graphql"
import type { QueryContext } from "./context.ts"

type AST = SchemaAST.AST

const Json = new GraphQLScalarType({ name: "JSON", description: "Any JSON, with the names that REST uses" })

const alternativesOf = (ast: AST): ReadonlyArray<AST> =>
  SchemaAST.isUnion(ast) ? ast.types.flatMap(alternativesOf) : [ast]

const isNothing = (ast: AST): boolean => SchemaAST.isNull(ast) || SchemaAST.isUndefined(ast)

const isRequired = (ast: AST): boolean =>
  !SchemaAST.isOptional(ast) && !alternativesOf(ast).some((one) => isNothing(one) || !hasShape(one))

/** False for a schema that allows any value, null included. */
const hasShape = (ast: AST): boolean => !SchemaAST.isUnknown(ast) && !SchemaAST.isDeclaration(ast)

const scalarOf = (ast: AST): GraphQLScalarType => {
  const literal = SchemaAST.isLiteral(ast) ? ast.literal : undefined
  if (SchemaAST.isString(ast) || typeof literal === "string") return GraphQLString
  if (SchemaAST.isBoolean(ast) || typeof literal === "boolean") return GraphQLBoolean
  if (!SchemaAST.isNumber(ast)) return Number.isInteger(literal) ? GraphQLInt : Json
  const isInt = ast.checks?.some(({ annotations }) => annotations?.representation?.id === "effect/schema/isInt")
  return isInt ? GraphQLInt : GraphQLFloat
}

/** GraphQL has no union of scalars, so a mix is JSON. */
const commonScalar = (alternatives: ReadonlyArray<AST>): GraphQLScalarType => {
  const [first = Json, ...others] = alternatives.map(scalarOf)
  return others.every((other) => other === first) ? first : Json
}

const elementOf = ([only, ...others]: ReadonlyArray<AST>): AST | undefined =>
  only && others.length === 0 && SchemaAST.isArrays(only) && only.elements.length === 0 ? only.rest[0] : undefined

/** Takes the encoded side of a field: the use case's own schema still judges the value. */
export const inputTypeOf = (ast: AST): GraphQLInputType => {
  const alternatives = alternativesOf(ast).filter((one) => !isNothing(one))
  const element = elementOf(alternatives)
  const type = element ? new GraphQLList(inputTypeOf(element)) : commonScalar(alternatives)
  return isRequired(ast) ? new GraphQLNonNull(type) : type
}

type Fields = GraphQLFieldConfigMap<Readonly<Record<string, unknown>>, QueryContext>

/** Adds `id` to every type that has a `cve_id`, and `attackTechniques` to every type that is a whole CVE. */
const withCveFields = (own: Fields): Fields => ({
  ...(own.cve_id && { id: { type: own.cve_id.type, resolve: ({ cve_id }) => cve_id } }),
  ...own,
  ...(own.cve_id &&
    own.ps_hp && {
      attackTechniques: { type: Json, resolve: ({ cve_id }, _, { techniquesOf }) => techniquesOf(String(cve_id)) },
    }),
})

/** Makes types from reply schemas. A struct is named by its identifier, or else after the field that holds it. */
export const outputTypeMaker = (): ((ast: AST, name: string) => GraphQLOutputType) => {
  const objects = new Map<string, GraphQLObjectType>()

  const objectOf = (ast: SchemaAST.Objects, fallbackName: string): GraphQLObjectType | GraphQLScalarType => {
    const published = ast.propertySignatures
      .filter(({ type }) => (visibilityOf(type)?.from ?? "internal") !== "internal")
      .map(({ name, type }) => ({ key: String(name), type }))
    if (published.length === 0 || published.some(({ key }) => !/^[a-z]\w*$/i.test(key))) return Json
    const name = SchemaAST.resolveIdentifier(ast) ?? fallbackName
    const fields = (): Fields =>
      withCveFields(
        Records.fromIterableWith(published, ({ key, type }) => [
          key,
          { type: typeOf(type, name + snakeToPascal(key)) },
        ]),
      )
    const object = objects.get(name) ?? new GraphQLObjectType({ name, fields })
    objects.set(name, object)
    return object
  }

  const nullableTypeOf = (ast: AST, name: string) => {
    const alternatives = alternativesOf(ast).filter((one) => !isNothing(one))
    const [element, [only, ...others]] = [elementOf(alternatives), alternatives]
    if (element) return new GraphQLList(typeOf(element, name))
    return only && others.length === 0 && SchemaAST.isObjects(only) ? objectOf(only, name) : commonScalar(alternatives)
  }

  const typeOf = (ast: AST, name: string): GraphQLOutputType =>
    isRequired(ast) ? new GraphQLNonNull(nullableTypeOf(ast, name)) : nullableTypeOf(ast, name)

  return nullableTypeOf
}
