import { createHash } from "node:crypto"
import type { View } from "@glacis/domain/kernel/shaping/projector"
import { visibilityOf } from "@glacis/domain/kernel/shaping/visibility"
import { type Schema, SchemaAST } from "effect"

/** Written out again, so that the laws do not share a mistake with the projector's own ranking. */
export const lowestFirst: ReadonlyArray<string> = ["anonymous", "free", "registered", "pro", "enterprise", "internal"]

const maySee = (field: SchemaAST.AST, { audience, flags }: View): boolean => {
  const { from = "internal", flags: needed = [] } = visibilityOf(field) ?? {}
  return lowestFirst.indexOf(audience) >= lowestFirst.indexOf(from) && needed.every((flag) => flags.has(flag))
}

/** Choices and unique leaves that depend on the seed alone. */
const sourceOf = (seed: number, mark: "seen" | "hidden") => {
  const numbers = createHash("shake256", { outputLength: 101 }).update(String(seed)).digest()
  let drawn = 0
  const below = (limit: number): number => numbers.readUInt8(drawn++ % numbers.length) % limit
  return {
    below,
    oneOf: <A>(options: ReadonlyArray<A>): A | undefined => options[below(options.length)],
    leaf: (): string => `${mark} ${seed} ${drawn++}`,
  }
}

/**
 * A value of the schema's shape, with a key that the schema lacks in each struct. Every leaf is unique, and is marked
 * "seen" or "hidden". What the view may see comes from the seed `seen` alone, and all else from `hidden`.
 */
export const markedReply = (schema: Schema.Top, view: View, seen: number, hidden: number): unknown => {
  const secret = sourceOf(hidden, "hidden")
  const build = (ast: SchemaAST.AST | undefined, from: typeof secret): unknown => {
    const some = <A>(make: () => A): Array<A> => Array.from({ length: from.oneOf([1, 1, 2, 0]) ?? 0 }, make)
    if (ast === undefined || SchemaAST.isNull(ast)) return null
    if (SchemaAST.isUnion(ast)) return build(from.oneOf(ast.types), from)
    if (SchemaAST.isArrays(ast)) {
      const elements = ast.elements.map((element) => build(element, from))
      return [...elements, ...ast.rest.flatMap((item) => some(() => build(item, from)))]
    }
    // A class, an Option or a Map holds fields that have tiers of their own.
    if (SchemaAST.isDeclaration(ast) && ast.typeParameters.length > 0) return build(ast.typeParameters.at(-1), from)
    if (!SchemaAST.isObjects(ast)) return from.leaf()
    const [entry] = ast.indexSignatures
    if (entry !== undefined) return Object.fromEntries(some(() => [from.leaf(), build(entry.type, from)] as const))
    const fields = ast.propertySignatures.flatMap(({ name, type }) => {
      const own = maySee(type, view) ? from : secret
      return SchemaAST.isOptional(type) && own.below(5) === 0 ? [] : [[name, build(type, own)] as const]
    })
    return { undeclared: secret.leaf(), ...Object.fromEntries(fields) }
  }
  return build(schema.ast, sourceOf(seen, "seen"))
}
