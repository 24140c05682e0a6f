import { gzipSync } from "node:zlib"
import fc from "fast-check"
import { expect, it } from "vitest"
import { perform, smallBytes } from "./jobs.ts"
import { npmDialect } from "./npm.dialect.ts"

const page = { name: "demo", url: "https://registry.example/demo" }
const view = { format: "packument", files: "https://glacis.example/", withheld: [["demo-1.0.1.tgz", ""]], tags: {} }

async function* inPieces(text, length) {
  const bytes = Buffer.from(text)
  for (let at = 0; at < bytes.length; at += length) yield bytes.subarray(at, at + length)
}

const rendered = async (content) => {
  let text = ""
  for await (const piece of npmDialect.render({ ...page, content }, view)) text += piece
  return JSON.parse(text)
}

const awkward = fc.constantFrom('"versions":{', "\\", '\\"', "},{", "[", "é😀", "versions")
const fields = fc.dictionary(fc.oneof(awkward, fc.string()), fc.oneof(awkward, fc.jsonValue({ maxDepth: 2 })))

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
        const text = JSON.stringify({ ...rest, versions, time: { "1.0.0": "2024-01-01T00:00:00Z" } }, null, indent)
        expect(await rendered(inPieces(text, length))).toEqual(await rendered(text))
        expect(await npmDialect.digest({ ...page, content: inPieces(text, length) })).toEqual(
          await npmDialect.digest({ ...page, content: text }),
        )
      },
    ),
    { numRuns: 60 },
  ))

it("refuses a packument that is cut short anywhere, or is followed by another", async () => {
  const text = '{"versions":{"1.0.0":{"dist":{"tarball":"/t"}}},"time":{}}'
  for (const broken of [...Array.from(text, (_, end) => text.slice(0, end)), text + text, "<html>{}</html>"])
    await expect(npmDialect.digest({ ...page, content: inPieces(broken, 7) })).rejects.toThrow()
})

it("takes a document's length from its text, and not from what gzip says at the end", async () => {
  const bytes = Buffer.concat([gzipSync(`{"time":{},"readme":"${"x".repeat(smallBytes)}`), gzipSync('"}')])
  const document = { ...page, ecosystem: "npm", bytes, gzipped: true }
  expect(await perform({ document, upTo: smallBytes })).toEqual({ handedBack: true })
  expect(await perform({ document })).toEqual({ digest: null })
})
