import { createHash } from "node:crypto"
import { routes } from "@glacis/adapters-http/api/routes"
import { flagNames } from "@glacis/domain/kernel/access/flags"
import { project } from "@glacis/domain/kernel/shaping/projector"
import { visibilityOf } from "@glacis/domain/kernel/shaping/visibility"
import fc from "fast-check"
import { describe, expect, it } from "vitest"

const lowestFirst = ["anonymous", "free", "registered", "pro", "enterprise", "internal"]

const nameOf = ({ method, path }) => `${method} ${path}`
const replies = [...new Map(routes.map((route) => [route.useCase.output, nameOf(route)]))]

const maySee = (field, { audience, flags }) => {
  const { from = "internal", flags: needed = [] } = visibilityOf(field) ?? {}
  return lowestFirst.indexOf(audience) >= lowestFirst.indexOf(from) && needed.every((flag) => flags.has(flag))
}

/**
 * A reply of the schema's shape whose every leaf is unique, with a key that the schema lacks in each struct. What the
 * view may see comes from the seed `seen` alone, and all else from `hidden`.
 */
const replyOf = (schema, view, seen, hidden) => {
  const source = (seed, label) => {
    const numbers = createHash("shake256", { outputLength: 101 }).update(String(seed)).digest()
    let drawn = 0
    return { below: (limit) => numbers[drawn++ % numbers.length] % limit, leaf: () => `${label} ${seed} ${drawn++}` }
  }
  const [open, secret] = [source(seen, "seen"), source(hidden, "hidden")]
  const build = (ast, from) => {
    const some = (make) => Array.from({ length: [1, 1, 2, 0][from.below(4)] }, make)
    if (ast._tag === "Null") return null
    if (ast._tag === "Union") return build(ast.types[from.below(ast.types.length)], from)
    if (ast._tag === "Arrays") return some(() => build([...ast.elements, ...ast.rest][0], from))
    if (ast._tag !== "Objects") return from.leaf()
    const [entry] = ast.indexSignatures
    if (entry) return Object.fromEntries(some(() => [from.leaf(), build(entry.type, from)]))
    const fields = ast.propertySignatures.flatMap(({ name, type }) => {
      const own = maySee(type, view) ? from : secret
      return type.context?.isOptional && own.below(5) === 0 ? [] : [[name, build(type, own)]]
    })
    return { undeclared: secret.leaf(), ...Object.fromEntries(fields) }
  }
  return build(schema.ast, open)
}

/** Every container and leaf, by its path. */
const factsOf = (value, path = "") =>
  typeof value === "object" && value !== null
    ? [`${path} holds`, ...Object.entries(value).flatMap(([key, inner]) => factsOf(inner, `${path}/${key}`))]
    : [`${path} is ${value}`]

const missingFrom = (whole, part) => {
  const known = new Set(factsOf(whole))
  return factsOf(part).filter((fact) => !known.has(fact))
}

const views = fc.record({
  audience: fc.constantFrom(...lowestFirst),
  flags: fc.oneof(fc.subarray([...flagNames]), fc.constant(flagNames)).map((names) => new Set(names)),
})

describe.each(replies.map(([schema, name]) => [name, schema]))("the reply of %s", (_, schema) => {
  const law = (name, holds) =>
    it(name, () => {
      const check = (view, seen, hidden) => {
        const reply = replyOf(schema, view, seen, hidden)
        const twin = () => replyOf(schema, view, seen, hidden + 1)
        holds({
          view,
          reply,
          twin,
          shape: (value, audience = view.audience) => project(schema, { ...view, audience }, value),
        })
      }
      fc.assert(fc.property(views, fc.nat(), fc.nat(), check), { numRuns: 15 })
    })

  law("shows a higher tier all that it shows a lower one", ({ reply, shape }) => {
    const shaped = lowestFirst.map((audience) => shape(reply, audience))
    expect(shaped.slice(1).flatMap((higher, index) => missingFrom(higher, shaped[index]))).toEqual([])
  })

  law("is the same when shaped twice", ({ reply, shape }) => {
    expect(JSON.stringify(shape(shape(reply)))).toBe(JSON.stringify(shape(reply)))
  })

  law("invents no value, and loses none that may be seen", ({ reply, shape }) => {
    expect(missingFrom(reply, shape(reply))).toEqual([])
    expect(missingFrom(shape(reply), reply).filter((fact) => fact.includes(" is seen "))).toEqual([])
  })

  law("has the same bytes whatever the hidden fields hold", ({ reply, twin, shape }) => {
    expect(JSON.stringify(shape(twin()))).toBe(JSON.stringify(shape(reply)))
  })

  law("shows an unknown tier the least", ({ reply, shape }) => {
    for (const unknown of ["platinum", "", "PRO", "constructor"]) {
      expect(shape(reply, unknown)).toEqual(shape(reply, "anonymous"))
    }
  })
})

const unlabelledIn = (ast, path) => [
  ...(ast.propertySignatures ?? []).flatMap(({ name, type }) =>
    visibilityOf(type) === undefined ? [`${path}.${name}`] : unlabelledIn(type, `${path}.${name}`),
  ),
  ...[ast.types, ast.elements, ast.rest, ast.indexSignatures?.map(({ type }) => type)]
    .flatMap((inner) => inner ?? [])
    .flatMap((inner) => unlabelledIn(inner, path)),
]

it("has no field without a visibility: one for the internal plane alone says so", () => {
  expect(replies.flatMap(([schema, name]) => unlabelledIn(schema.ast, `${name} `))).toEqual([])
})
