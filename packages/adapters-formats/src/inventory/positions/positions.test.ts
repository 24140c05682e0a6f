import fc from "fast-check"
import { findNodeAtLocation, parseTree } from "jsonc-parser"
import { parse } from "smol-toml"
import { expect, it } from "vitest"
import { lines } from "../../../../../test/support/lockfiles.ts"
import { jsonPositions } from "./json-positions.ts"
import { outlinePositions } from "./outline-positions.ts"
import { lineAt } from "./position.ts"
import { tomlPositions } from "./toml-positions.ts"

const pathsIn = (value) =>
  typeof value === "object" && value !== null
    ? (Array.isArray(value) ? [...value.entries()] : Object.entries(value)).flatMap(([key, inner]) => [
        [key],
        ...pathsIn(inner).map((rest) => [key, ...rest]),
      ])
    : []

it("finds each value of JSON where a whole parser finds it", () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 4 }), fc.constantFrom("\n", ' // "]\n', " /* {' */\n"), (value, lineEnd) => {
      const text = JSON.stringify([value], null, 1).replaceAll("\n", lineEnd)
      const [tree, positions] = [parseTree(text), jsonPositions(text)]
      for (const path of pathsIn([value])) {
        expect(lineAt(positions, ...path)).toBe(text.slice(0, findNodeAtLocation(tree, path).offset).split("\n").length)
      }
    }),
  )
})

it("finds the keys of TOML, and none inside its strings and comments", () => {
  const text = lines(
    'notes = """',
    '[[package]] \\""" ""',
    'name = "quoted""""',
    "when = 1979-05-27 07:32:00 # [[package]]",
    "[[package]]",
    "name = 'a'",
    "[ package . 'dependencies' ]",
    '"b.c".version = "1"',
    "[[package]]",
    "list = [ # ]",
    "  '''x]",
    "  ''', 1,",
    '  { name = "}", extra = ["y"] },',
    "]",
    "[target.'cfg(any(unix, a = \"b\"))'.dependencies.d]",
  )
  const positions = tomlPositions(text)
  expect(pathsIn(JSON.parse(JSON.stringify(parse(text)))).map((path) => lineAt(positions, ...path))).toEqual([
    1, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 12, 13, 13, 13, 13, 15, 15, 15, 15,
  ])
})

it("finds the keys of an indented file, each at its own level", () => {
  const positions = outlinePositions(
    lines(
      "# b:",
      "a:",
      "",
      "  b: 1",
      "  'it''s@1(c: d)':",
      "    b: 2",
      '  ? "long"',
      "  : b: 3",
      'b@1, "b@>= 2":',
      "c@git:x:",
    ),
  )
  const paths = [["a"], ["a", "b"], ["a", "it's@1(c: d)", "b"], ["a", "long"], ["b@1"], ["c@git:x"], ["b"]]
  expect(paths.map((path) => lineAt(positions, ...path))).toEqual([2, 4, 6, 7, 9, 10, undefined])
})
