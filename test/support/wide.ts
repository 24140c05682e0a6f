import { existsSync, readFileSync } from "node:fs"
import { expect } from "vitest"
import { glacis } from "./cli.ts"
import { corpus } from "./corpus.ts"
import { embeddedDatabase } from "./database.ts"

/** The settings for a copy of the synced corpus, in which these ecosystems have their whole feeds. */
export const withWholeFeeds = async (...ecosystems) => {
  const environment = embeddedDatabase()
  const sources = ecosystems.map((ecosystem) => `osv-${ecosystem.toLowerCase()}`)
  const { code, stderr } = await glacis(["sync", ...sources, "--from", corpus("wide/feeds")], environment)
  expect(code, stderr).toBe(0)
  return environment
}

export const expectedPackages = (path) => JSON.parse(readFileSync(path, "utf8")).packages

/** A project's second answer is the better one, where it has one. */
export const expectedOfProject = (project) =>
  expectedPackages(
    ["by-the-rules.json", "expected.json"].map((name) => corpus("wide/projects", project, name)).find(existsSync),
  )

/** The releases and findings that only `expected` has, after a "-", and those that only the scan has, after a "+". */
export const differencesFrom = (expected, results) => {
  const theirs = new Map(expected.map(({ name, version, advisories }) => [`${name}@${version}`, advisories]))
  const ours = new Map(
    results.map((result) => [
      `${result.package}@${result.version}`,
      result.findings.map(({ id, aliases }) => [id, ...aliases]),
    ]),
  )
  return [
    ...[...theirs.keys()].filter((release) => !ours.has(release)).map((release) => `- ${release}`),
    ...[...ours].flatMap(([release, findings]) => {
      const ids = theirs.get(release)
      if (ids === undefined) return [`+ ${release}`]
      return [
        ...ids.filter((id) => !findings.flat().includes(id)).map((id) => `- ${release} ${id}`),
        ...findings.filter((names) => !names.some((id) => ids.includes(id))).map(([id]) => `+ ${release} ${id}`),
      ]
    }),
  ]
}
