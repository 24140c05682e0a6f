import { gzipSync } from "node:zlib"
import fc from "fast-check"
import { expect, it, onTestFinished, vi } from "vitest"
import { perform, smallBytes } from "./jobs.ts"
import { npmDialect } from "./npm.dialect.ts"
import { rowsOf, toLines } from "./rows.ts"

const page = { name: "demo", url: "https://registry.example/demo" }
const view = { format: "packument", files: "https://glacis.example/", withheld: [["demo-1.0.1.tgz", ""]], tags: {} }

async function* inPieces(text, length) {
  const bytes = Buffer.from(text)
  for (let at = 0; at < bytes.length; at += length) yield bytes.subarray(at, at + length)
}

const read = async (content) => {
  const reading = npmDialect.read({ ...page, content })
  let lines = ""
  for (let step = await reading.next(); ; step = await reading.next()) {
    if (step.done) return { digest: step.value, lines }
    lines += toLines(step.value)
  }
}

const rendered = async (lines) => {
  let text = ""
  for await (const piece of npmDialect.render(page.name, rowsOf(lines), view)) text += piece
  return JSON.parse(text)
}

const awkward = fc.constantFrom('"versions":{', "\\", '\\"', "},{", "[", "é😀", "\t", "\n", "os", "versions")
// Once Node 24's JSON.parse has read the key `\\`, it takes any one escaped character in that place for it.
const keys = fc.oneof(awkward, fc.string()).map((key) => (key.includes("\\") ? `key with ${key}` : key))
const fields = fc.dictionary(keys, fc.oneof(awkward, fc.jsonValue({ maxDepth: 2 })))

it("reads a packument in pieces of any length as it reads it whole", () =>
  fc.assert(
    fc.asyncProperty(
      fields,
      fc.array(fields),
      fc.integer({ min: 1, max: 200 }),
      fc.nat(2),
      async (rest, all, length, indent) => {
        const versions = Object.fromEntries(
          all.map((own, patch) => [`1.0.${patch}`, { ...own, dist: { tarball: "/t" } }]),
        )
        const text = JSON.stringify(
          { ...rest, name: "demo", versions, time: { "1.0.0": "2024-01-01T00:00:00Z" } },
          null,
          indent,
        )
        const [whole, pieced] = [await read(text), await read(inPieces(text, length))]
        expect(pieced).toEqual(whole)
        if (all.length === 0) return
        const expected = { ...JSON.parse(text), "dist-tags": {} }
        delete expected.versions["1.0.1"]
        for (const [version, { dist }] of Object.entries(expected.versions))
          dist.tarball = `${view.files}demo-${version}.tgz`
        expect(await rendered(whole.lines)).toEqual(expected)
        expect(await rendered(inPieces(whole.lines, length))).toEqual(expected)
      },
    ),
    { numRuns: 60 },
  ))

it("refuses a packument that is cut short anywhere, or is followed by another", async () => {
  const text = '{"versions":{"1.0.0":{"dist":{"tarball":"/t"}}},"time":{}}'
  for (const broken of [...Array.from(text, (_, end) => text.slice(0, end)), text + text, "<html>{}</html>"])
    await expect(read(inPieces(broken, 7))).rejects.toThrow()
})

it("takes a document's length from its text, and not from what gzip says at the end", async () => {
  const bytes = Buffer.concat([gzipSync(`{"time":{},"readme":"${"x".repeat(smallBytes)}`), gzipSync('"}')])
  const document = { ...page, ecosystem: "npm", bytes, compression: "gzip" }
  expect(await perform({ document, upTo: smallBytes })).toEqual({ handedBack: true })
  expect(await perform({ document })).toEqual({ digest: null })
})

const numbers = Array.from({ length: 3000 }, (_, patch) => `1.0.${patch}`)
const packument = {
  versions: Object.fromEntries(numbers.map((version) => [version, { os: ["kept"], dist: { tarball: "/t" } }])),
}
const simplePage = {
  files: numbers.map((version) => ({ filename: `demo-${version}.zip`, url: "/t", "requires-python": "\t\nkept" })),
}

it.each([
  ["npm", "packument", packument],
  ["npm", "abbreviated", packument],
  ["npm", "manifest", packument],
  ["PyPI", "simple-json", simplePage],
  ["PyPI", "simple-html", simplePage],
])("parses a page from %s once, for its facts and for a view as %s", async (ecosystem, format, content) => {
  const parse = vi.spyOn(JSON, "parse")
  onTestFinished(() => parse.mockRestore())
  const document = { ...page, ecosystem, bytes: gzipSync(JSON.stringify(content)), compression: "gzip" }
  // Whole, and in pieces.
  for (const upTo of [2 ** 22, undefined]) {
    parse.mockClear()
    const { digest, rows } = await perform({ document, upTo })
    const { rendered } = await perform({ document: rows, view: { ...view, format, spec: "1.0.2999" }, upTo })
    const timesParsed = parse.mock.calls.join().split("kept").length - 1
    expect([digest.files.length, timesParsed]).toEqual([numbers.length, numbers.length])
    expect(String(rendered.bytes)).toContain(`${view.files}demo-1.0.2999.`)
    expect(String(rendered.bytes)).toContain("kept")
  }
})
