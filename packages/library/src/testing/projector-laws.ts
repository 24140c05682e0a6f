import { deepStrictEqual, strictEqual } from "node:assert/strict"
import { flagNames } from "@glacis/domain/kernel/access/flags"
import { project, type View } from "@glacis/domain/kernel/shaping/projector"
import { visibilityOf } from "@glacis/domain/kernel/shaping/visibility"
import { Predicate, type Schema, SchemaAST } from "effect"
import * as fc from "fast-check"
import { lowestFirst, markedReply } from "./marked-reply.ts"

/** `project`, or a host's own function in its place. */
export type Projector = (schema: Schema.Top, view: View, value: unknown) => unknown

/** One law, for any test runner: `test(name, () => fc.assert(property))`. */
export interface Law {
  readonly name: string
  /** Over a view and two seeds, which give the fields that the view may see and those that it may not. */
  readonly property: fc.IProperty<[view: View, seen: number, hidden: number]>
}

interface Trial {
  readonly reply: unknown
  /** The same reply with other hidden fields. */
  readonly twin: () => unknown
  readonly shape: (value: unknown, audience?: string) => unknown
}

/** Every container and leaf, by its path. */
const factsIn = (value: unknown, path = ""): ReadonlyArray<string> =>
  Predicate.isObjectKeyword(value)
    ? [`${path} holds`, ...Object.entries(value).flatMap(([key, inner]) => factsIn(inner, `${path}/${key}`))]
    : [`${path} is ${value}`]

const missingFrom = (whole: unknown, part: unknown): ReadonlyArray<string> => {
  const known = new Set(factsIn(whole))
  return factsIn(part).filter((fact) => !known.has(fact))
}

const laws: Readonly<Record<string, (trial: Trial) => void>> = {
  "shows a higher tier all that it shows a lower one": ({ reply, shape }) => {
    const shaped = lowestFirst.map((audience) => shape(reply, audience))
    const lost = shaped.slice(1).flatMap((higher, index) => missingFrom(higher, shaped[index]))
    deepStrictEqual(lost, [])
  },
  "is the same when shaped twice": ({ reply, shape }) => {
    strictEqual(JSON.stringify(shape(shape(reply))), JSON.stringify(shape(reply)))
  },
  "invents no value, and loses none that may be seen": ({ reply, shape }) => {
    deepStrictEqual(missingFrom(reply, shape(reply)), [])
    const lost = missingFrom(shape(reply), reply).filter((fact) => fact.includes(" is seen "))
    deepStrictEqual(lost, [])
  },
  "has the same bytes whatever the hidden fields hold": ({ reply, twin, shape }) => {
    strictEqual(JSON.stringify(shape(twin())), JSON.stringify(shape(reply)))
  },
  "shows an unknown tier the least": ({ reply, shape }) => {
    for (const unknown of ["platinum", "", "PRO", "constructor"]) {
      deepStrictEqual(shape(reply, unknown), shape(reply, "anonymous"))
    }
  },
}

const views: fc.Arbitrary<View> = fc.record({
  audience: fc.constantFrom(...lowestFirst),
  flags: fc.oneof(fc.subarray([...flagNames]), fc.constant(flagNames)).map((names) => new Set(names)),
})

/**
 * What must hold when values of this shape are projected: no hidden field changes a byte of the result, nothing is
 * invented or lost, and a higher tier sees no less. The values have the shape's structure, with text at every leaf.
 */
export const projectorLaws = (schema: Schema.Top, projector: Projector = project): ReadonlyArray<Law> =>
  Object.entries(laws).map(([name, holds]) => ({
    name,
    property: fc.property(views, fc.nat(), fc.nat(), (view, seen, hidden) =>
      holds({
        reply: markedReply(schema, view, seen, hidden),
        twin: () => markedReply(schema, view, seen, hidden + 1),
        shape: (value, audience = view.audience) => projector(schema, { ...view, audience }, value),
      }),
    ),
  }))

const unlabelledIn = (ast: SchemaAST.AST, path: ReadonlyArray<string>): ReadonlyArray<string> => {
  const within = (types: ReadonlyArray<SchemaAST.AST>) => types.flatMap((type) => unlabelledIn(type, path))
  if (SchemaAST.isUnion(ast)) return within(ast.types)
  if (SchemaAST.isArrays(ast)) return within([...ast.elements, ...ast.rest])
  if (!SchemaAST.isObjects(ast)) return []
  const fields = ast.propertySignatures.flatMap(({ name, type }) => {
    const own = [...path, String(name)]
    return visibilityOf(type) === undefined ? [own.join(".")] : unlabelledIn(type, own)
  })
  return [...fields, ...within(ast.indexSignatures.map(({ type }) => type))]
}

/** The paths of the fields that declare no visibility. No tier gets them, which is safe and seldom meant. */
export const unlabelledFields = (schema: Schema.Top): ReadonlyArray<string> => unlabelledIn(schema.ast, [])
