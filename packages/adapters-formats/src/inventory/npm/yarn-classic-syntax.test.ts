import { parseSyml } from "@yarnpkg/parsers"
import { expect, test } from "vitest"
import { parseClassic } from "./yarn-classic-syntax.ts"

const sample = String.raw`# a comment

"@scope/a@^1.0.0", "@scope/a@>= 1, < 2", b@~1.0:
  version "1.0.0"
  resolved "https://registry.yarnpkg.com/b/-/b-1.0.0.tgz#abc"
  integrity sha512-a/b+c==
  uid ""
  # another
  dependencies:
    "@scope/c" "^1.0.0 || \"2\" \u00e9"

    d latest
  optionalDependencies:
    e "*"
c@1,d@1 :
  version: 2.0.0
  conditions: os=darwin & cpu=arm64
  resolved null
d@1:
  version "3.0.0"
  dependencies:
`

const byYarn = (text: string) => parseSyml(`# yarn lockfile v1\n${text}\n`)

const outcome = (parse: (text: string) => unknown, text: string) => {
  try {
    return JSON.stringify(parse(text))
  } catch {
    return "refused"
  }
}

test("reads what Yarn's parser reads, wherever the file is cut", () => {
  expect(parseClassic(sample)).toEqual(byYarn(sample))
  for (let end = 0; end < sample.length; end++) {
    const text = sample.slice(0, end).trimEnd()
    // Yarn's parser takes no comment without a text.
    if (!text.endsWith("#")) expect(outcome(parseClassic, text), text).toBe(outcome(byYarn, text))
  }
})

test("the descriptors of one block share one object", () => {
  const parsed = parseClassic(sample)
  expect(parsed["b@~1.0"]).toBe(parsed["@scope/a@^1.0.0"])
})

test.each([
  '   version "1"',
  '    version "1"',
  '\tversion "1"',
  '  version "1',
  '  version "\\x"',
  '  version "1" "2"',
  "  version",
  "  resolved https://example.com/a.tgz",
  "  __proto__:",
])("refuses %j with its line", (line) => {
  expect(() => parseClassic(`a@1:\n${line}\n`)).toThrow("line 2: it is not in Yarn's syntax")
})
