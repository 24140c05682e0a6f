import { execFileSync } from "node:child_process"
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { builtExample } from "./folders.ts"
import { npm } from "./npm.ts"

const [exploited, fixed, malicious, uncovered] = [
  "pkg:npm/acme-parser@1.4.1",
  "pkg:npm/acme-parser@1.4.2",
  "pkg:npm/acme-colours@2.0.1",
  "pkg:pypi/acme-parser@1.4.1",
]

it("gives verdicts and evidence over a host's own ports, with no generated code, and checks the host's shapes", () => {
  const project = builtExample("own-ports")
  const ask = (...args) => JSON.parse(npm(project, "start", "--silent", "--", ...args))

  expect(ask("pro", exploited, fixed, malicious, uncovered)).toMatchObject([
    { action: "require_approval", vulnerabilities: [{ id: "CVE-2026-900001", exploited: true }], upgrade: "1.4.2" },
    { action: "allow", unchecked: [], vulnerabilities: [] },
    { action: "block", vulnerabilities: [{ id: "ACME-2026-3" }] },
    { action: "warn", unchecked: [expect.stringContaining("PyPI")] },
  ])
  const forEveryone = { purl: exploited, action: "require_approval", unchecked: [] }
  expect(ask("registered", exploited)).toEqual([{ ...forEveryone, vulnerabilities: [{ id: "CVE-2026-900001" }] }])
  expect(ask("free", exploited)).toEqual([forEveryone])

  expect(npm(project, "test")).toMatch(/ pass 6\n.* fail 0\n/)
  const leaky = `import { Schema } from "effect"
    import { OpenStruct, visibleFrom } from "glacis/domain"
    export const Summary = OpenStruct({ paid: Schema.Option(Schema.Struct(visibleFrom("pro", { upgrade: Schema.String }))) })`
  writeFileSync(join(project, "dist/summary.js"), leaky)
  expect(() => npm(project, "test")).toThrow(
    expect.objectContaining({ stdout: expect.stringContaining("Counterexample") }),
  )
})

it("compiles the manual's examples, and those without a database print what their comments say", () => {
  const project = builtExample("own-ports")
  const blocks = [...readFileSync("docs/embedding.md", "utf8").matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code)
  for (const [index, code] of blocks.entries()) writeFileSync(join(project, `src/manual-${index}.ts`), code)
  npm(project, "run", "build")
  for (const index of [0, 1]) {
    const printed = execFileSync(process.execPath, [`dist/manual-${index}.js`], { cwd: project, encoding: "utf8" })
    expect(blocks[index]).toContain(`) // ${printed}`)
  }
})
