import { RolldownMagicString } from "rolldown"
import { parseSync, Visitor } from "rolldown/utils"
import { deferConstants, withImportsAsConstants } from "./lazy-constants.js"

/**
 * Node 20 gives each object made by `{ ...other, more }` a hidden class of its own, which makes it several times slower
 * to build and to read. Naming the prototype that it has anyway avoids that.
 */
const shareHiddenClasses = (program, edited) =>
  new Visitor({
    ObjectExpression: ({ properties }) => {
      const namesPrototype = properties.some(({ key }) => (key?.name ?? key?.value) === "__proto__")
      if (properties.length > 1 && properties[0].type === "SpreadElement" && !namesPrototype)
        edited.appendLeft(properties[0].start, "__proto__: Object.prototype, ")
    },
  }).visit(program)

/** For a CommonJS chunk whose constants can be made in any order. */
export const rewriteChunk = (rendered) => {
  const code = withImportsAsConstants(rendered)
  const { program } = parseSync("chunk.cjs", code, { range: true, preserveParens: false })
  const edited = new RolldownMagicString(code)
  deferConstants(program, edited)
  shareHiddenClasses(program, edited)
  return edited.toString()
}
