import { readFileSync } from "node:fs"
import { expect, it } from "vitest"
import { scanProjectTool } from "./inventory/scan-project.ts"
import { resources } from "./resources.ts"
import { tools } from "./tools.ts"

const manual = readFileSync("docs/mcp.md", "utf8")

const listedUnder = (heading) =>
  manual
    .split(`\n## ${heading}\n`)[1]
    .split("\n## ")[0]
    .match(/(?<=^\| `)[^`]+/gm)

it("lists every tool and every resource in the manual", () => {
  expect(listedUnder("Tools").sort()).toEqual([...tools, scanProjectTool()].map(({ name }) => name).sort())
  expect(listedUnder("Resources")).toEqual(resources.map(({ uri }) => uri))
})

it("gives each client settings that are JSON, and lead to the tool path with a key", () => {
  const servers = [...manual.matchAll(/```json\n(.*?)```/gs)].map(
    ([, text]) => Object.values(JSON.parse(text))[0].glacis,
  )
  expect(servers.map(({ url, headers }) => [new URL(url).pathname, ...Object.keys(headers)])).toEqual(
    Array(3).fill(["/api/v1/mcp", "X-API-Key"]),
  )
})
