import { Schema, type SchemaAST } from "effect"

type Test = (value: unknown) => boolean

const never: Test = () => false

const isTable = (value: unknown): value is Readonly<Record<PropertyKey, unknown>> =>
  typeof value === "object" && value !== null && !Array.isArray(value)

const filtersIn = (checks: ReadonlyArray<SchemaAST.Check<unknown>>): ReadonlyArray<SchemaAST.Filter<unknown>> =>
  checks.flatMap((check) => (check._tag === "FilterGroup" ? filtersIn(check.checks) : [check]))

/** "refuse" is for data that is passed on whole, from which decoding would have removed them. */
type OtherKeys = "allow" | "refuse"

const testOfTable = ({ propertySignatures, indexSignatures }: SchemaAST.Objects, otherKeys: OtherKeys): Test => {
  const [index, ...more] = indexSignatures
  if (index !== undefined) {
    if (more.length > 0 || propertySignatures.length > 0) return never
    const [isKey, isMember] = [testOf(index.parameter, otherKeys), testOf(index.type, otherKeys)]
    return (value) => {
      if (!isTable(value)) return false
      for (const key in value) if (!isKey(key) || !isMember(value[key])) return false
      return true
    }
  }
  const fields = new Map(
    propertySignatures.map(({ name, type }) => [
      name,
      { test: testOf(type, otherKeys), needed: type.context?.isOptional ? 0 : 1 },
    ]),
  )
  const needed = [...fields.values()].reduce((sum, field) => sum + field.needed, 0)
  return (value) => {
    if (!isTable(value)) return false
    let found = 0
    for (const key in value) {
      const field = fields.get(key)
      if (field === undefined ? otherKeys === "refuse" : !field.test(value[key])) return false
      found += field?.needed ?? 0
    }
    return found === needed
  }
}

const testOfShape = (ast: SchemaAST.AST, otherKeys: OtherKeys): Test => {
  switch (ast._tag) {
    case "Unknown":
      return () => true
    case "String":
      return (value) => typeof value === "string"
    case "Boolean":
      return (value) => typeof value === "boolean"
    case "Null":
      return (value) => value === null
    case "Undefined":
      return (value) => value === undefined
    case "Literal":
      return (value) => value === ast.literal
    case "Union": {
      // Of two tables or lists, the decoder might pick another than the one that fits here.
      const members = ast.types.filter(({ _tag }) => !/^(Null|Undefined|String|Boolean|Literal)$/.test(_tag))
      if (members.length > 1 || ast.options?.mode === "oneOf" || ast.types.some(({ encoding }) => encoding))
        return never
      const tests = ast.types.map((member) => testOf(member, otherKeys))
      return tests.reduceRight((others, test) => (value) => test(value) || others(value), never)
    }
    case "Arrays": {
      const [first, rest] = [ast.elements, ast.rest].map((items) => items.map((item) => testOf(item, otherKeys)))
      const isItem = rest?.length === 1 ? rest[0] : undefined
      if (first === undefined || isItem === undefined) return never
      return (value) =>
        Array.isArray(value) &&
        value.length >= first.length &&
        value.findIndex((item, index) => !(first[index] ?? isItem)(item)) < 0
    }
    case "Objects":
      return testOfTable(ast, otherKeys)
    default:
      return never
  }
}

const defaults: SchemaAST.ParseOptions = {}

const testOf = (ast: SchemaAST.AST, otherKeys: OtherKeys): Test => {
  if (ast.encoding !== undefined || ("encodingChecks" in ast && ast.encodingChecks !== undefined)) return never
  // A check on a table or a list must see it as decoding leaves it.
  const hasShape = testOfShape(ast, ast.checks === undefined ? otherKeys : "refuse")
  return filtersIn(ast.checks ?? []).reduce<Test>(
    (before, filter) => (value) => before(value) && filter.run(value, ast, defaults) === undefined,
    hasShape,
  )
}

/**
 * Tells that parsed data already is what the schema would decode it to, without the copies and the bookkeeping that
 * cost most of the time on thousands of entries. False says nothing: the data may be wrong, or the schema may convert it
 * or use a form that is not followed here.
 */
export const isDecodedAlready = <A>(schema: Schema.Codec<A, unknown>, otherKeys: OtherKeys) => {
  const test = testOf(schema.ast, otherKeys)
  return (value: unknown): value is A => test(value)
}

/** As `Schema.decodeUnknownSync`, for a long document. Keys that the schema does not name may stay. */
export const documentDecoder = <A>(schema: Schema.Codec<A, unknown>): ((document: unknown) => A) => {
  const fits = isDecodedAlready(schema, "allow")
  return (document) => (fits(document) ? document : Schema.decodeUnknownSync(schema)(document))
}
