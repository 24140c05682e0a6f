import { isBuiltin } from "node:module"

const prefix = "\0builtin:"

/**
 * Rolldown would load all of Node's modules that the bundle names before anything else runs. Behind a CommonJS module of
 * its own, each is a constant of its importer like any other, and so waits for its first use.
 */
export const lazyBuiltins = () => ({
  name: "lazy-builtins",
  resolveId: {
    filter: { id: /^(node:)?[a-z_/\d]+$/ },
    handler: (id, _importer, { kind }) => (isBuiltin(id) && kind === "import-statement" ? prefix + id : null),
  },
  load: {
    filter: { id: /^\0builtin:/ },
    handler: (id) => `module.exports = require(${JSON.stringify(id.slice(prefix.length))})`,
  },
})
