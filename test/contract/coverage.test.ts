import { existsSync, readdirSync, readFileSync } from "node:fs"
import { routes } from "@glacis/adapters-http/api/routes"
import { graphqlRoute } from "@glacis/adapters-http/graphql/route"
import { toolPaths } from "@glacis/adapters-http/mcp/handler"
import { snapshotRoute } from "@glacis/adapters-http/surfaces/export/routes"
import { resources } from "@glacis/adapters-mcp/resources"
import { tools } from "@glacis/adapters-mcp/tools"
import { isFlagName, resolveFlag } from "@glacis/domain/kernel/access/flags"
import { describe, expect, it } from "vitest"

const read = (path) => readFileSync(`test/${path}`, "utf8")

const rowsUnder = (heading) =>
  [
    ...read("contract/coverage.md")
      .split(`## ${heading}\n`)[1]
      .split("\n## ")[0]
      .matchAll(/^\| `(.+?)` \| (.+?) \| (.+) \|$/gm),
  ].map(([, ...cells]) => cells)

/** The titles of the file's `it(…)` and `it.each(…)(…)`. */
const titlesIn = (file) => [...read(file).matchAll(/(?:\bit|\))\(\s*(["'])(.+?)\1,/g)].map(([, , title]) => title)

/** With the tables that a test keeps in a folder of its own name. */
const sourceOf = (file) => {
  const folder = file.replace(/\.test\.ts$/, "/")
  const tables = folder !== file && existsSync(`test/${folder}`) ? readdirSync(`test/${folder}`) : []
  return [file, ...tables.map((name) => folder + name)].map(read).join("\n").toLowerCase()
}

const shapeOf = (route) => route.replace(/(?<=\/)(\{\w+\}|[:*]\w+)/g, "{}")

/** Handlers that are not in the route table are listed beside it. */
const served = [...routes, graphqlRoute, snapshotRoute, ...toolPaths.map((path) => ({ method: "POST", path }))].map(
  ({ method, path }) => shapeOf(`${method} ${path}`),
)

/** For each kind: how the server is asked for a subject, and the word by which a test would name it. */
const kinds = {
  Routes: {
    check: (route) => expect(served).toContain(shapeOf(route)),
    word: (route) => route.split("/").findLast((segment) => !segment.startsWith("{")),
  },
  Tools: {
    check: (signature) => {
      const [name, ...parameters] = signature.match(/[\w?]+/g)
      const { properties = {}, required = [] } = tools.find((tool) => tool.name === name).inputSchema()
      const offered = Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`))
      expect(offered).toEqual(expect.arrayContaining(parameters))
      expect(parameters).toEqual(expect.arrayContaining(required))
    },
    word: (signature) => signature.split("(")[0],
  },
  Resources: {
    check: (uri) => expect(resources.map((resource) => resource.uri)).toContain(uri),
    word: (uri) => uri,
  },
  Flags: {
    check: (row) => {
      const [name, note] = row.split(", ")
      const byDefault =
        isFlagName(name) && resolveFlag(name, { preset: "spec", environment: new Map(), stored: new Map() })
      expect(byDefault).toEqual({ enabled: note === "on by default", source: "default" })
    },
    word: (row) => row.split(", ")[0],
  },
}

it("reads every row of the table", () => {
  const lines = read("contract/coverage.md").match(/^\|/gm).length
  const headings = Object.keys(kinds)
  expect(headings.flatMap(rowsUnder)).toHaveLength(lines - 2 * headings.length)
})

describe.each(Object.entries(kinds))("%s", (heading, { check, word }) => {
  it.each(rowsUnder(heading))("%s is served, and tested in %s", (subject, file, title) => {
    check(subject)
    expect(titlesIn(file)).toContain(title)
    expect(sourceOf(file).includes(word(subject).toLowerCase()), `${file} names ${word(subject)}`).toBe(true)
  })
})
