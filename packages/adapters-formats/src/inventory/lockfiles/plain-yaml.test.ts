import { FAILSAFE_SCHEMA, loadAll } from "js-yaml"
import { expect, test } from "vitest"
import { readPlainYaml } from "./plain-yaml.ts"

const sample = `# comment
v: '9.0'

i:
  .:
    '@a/b@1(c@2)':
      s: ^1 || ~2
      v: link:../b
  "d@npm:1, d@npm:2": {}
p:
  r: {i: sha512-a/b==, t: https://e.com/a#b, n: '>= 1'}
  os: [x, 'it''s']
  d: |-
    é: a

      # b
  l:
    - '@a/b'
    - c
  e:
z: []
`

const byJsYaml = (text: string) => {
  try {
    return JSON.stringify(loadAll(text, null, { schema: FAILSAFE_SCHEMA }))
  } catch {
    return "refused"
  }
}

test("reads what pnpm and Yarn write", () => {
  expect(JSON.stringify([readPlainYaml(sample)])).toBe(byJsYaml(sample))
})

test("after any one edit, it gives what js-yaml gives, or nothing", () => {
  const edits = [
    "",
    ..." \n\t:#,-'\"\\{}[]&*!|>?%\u0085\ufeff",
    "  ",
    ": ",
    " #",
    "\n  ",
    "\n---\n",
    "\n... ",
    "\nv: 1\n",
  ]
  const texts = [...sample].flatMap((_, at) =>
    edits.flatMap((edit) => [0, 1].map((cut) => sample.slice(0, at) + edit + sample.slice(at + cut))),
  )
  const read = [...texts, ...[...sample].map((_, at) => sample.slice(0, at))].filter((text) => readPlainYaml(text))
  expect(read.length).toBeGreaterThan(1000)
  expect(read.filter((text) => JSON.stringify([readPlainYaml(text)]) !== byJsYaml(text))).toEqual([])
})

test.each(["__proto__:\n  a: b\n", "a: &x b\nc: *x\n", "a: b\n  c\n", "a: b\na: c\n", "- a\n", ""])(
  "leaves %j to a full parser",
  (text) => expect(readPlainYaml(text)).toBeUndefined(),
)
