import { expect, it } from "vitest"
import { rewriteChunk } from "../../scripts/command/rewrite-chunk.js"

/** Runs a chunk, in which `made(x)` notes that it ran and gives `x`. */
const run = (code) => {
  const [exports, log] = [{}, []]
  const made = (value) => log.push(value) && value
  new Function("exports", "used", "made", "require", rewriteChunk(code))(exports, () => undefined, made, made)
  return { exports, log }
}

const exported = (name) => `Object.defineProperty(exports, "${name}", { get: function () { return ${name}; } });`

it("makes a constant once, at its first use, and one that nothing uses never", () => {
  const { exports, log } = run(`const a = made(0); const b = made(a + 1); const c = made("c");
    ${exported("a")} ${exported("b")} ${exported("c")}`)
  expect(log).toEqual([])
  expect([exports.b, exports.b, exports.a, log]).toEqual([1, 1, 0, [0, 1]])
})

it("makes the names of one pattern together and once, though one be undefined", () => {
  const { exports, log } = run(`const c = made({ b: 1 }); const { a, b, d = c } = made(c);
    ${exported("a")} ${exported("b")} ${exported("d")}`)
  expect(log).toEqual([])
  expect([exports.a, exports.a, exports.b, exports.d, log.length]).toEqual([undefined, undefined, 1, { b: 1 }, 2])
})

it("loads one of Node's modules at its first use", () => {
  const { exports, log } = run(`const require_rolldown_runtime = { a: (module, mode) => ({ default: module, mode }) };
let node_http = require("node:http");
node_http = require_rolldown_runtime.a(node_http, 1);
exports.get = () => node_http;`)
  expect(log).toEqual([])
  expect(exports.get()).toEqual({ default: "node:http", mode: 1 })
})

it.each([
  ["a shorthand property", "const a = made(1); exports.result = () => ({ a })", { a: 1 }],
  ["a local of the same name", "const a = made(1); exports.result = () => [a, ((a) => a)(2)]", [1, 2]],
  ["a default value", "const a = made(1); exports.result = ({ b = a } = {}) => b", 1],
  [
    "a class",
    "var A = class { b = 1 }; var B = class extends A {}; exports.result = () => [B.name, new B().b]",
    ["B", 1],
  ],
  ["a variable that changes", "let a = made(1); exports.result = () => { a = undefined; return a }", undefined],
  ["a constant that is only there for its effect", "const a = (exports.result = () => 1)", 1],
  ["a table that a later statement fills", "const a = new Set(); a.add(1); exports.result = () => [...a]", [1]],
  ["the order of keys in a spread", "exports.result = () => Object.keys({ ...{ b: 1 }, a: 2 })", ["b", "a"]],
  [
    "a key called __proto__ in a spread",
    `exports.result = () => Object.keys({ ...JSON.parse('{"__proto__":{}}'), a: 2 })`,
    ["__proto__", "a"],
  ],
])("keeps the meaning of %s", (_, code, result) => {
  expect(run(code).exports.result()).toEqual(result)
})
