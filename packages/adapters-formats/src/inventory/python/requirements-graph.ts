import { posix } from "node:path"
import { distinct } from "@glacis/domain/kernel/lenient"
import { memoised } from "@glacis/domain/kernel/memoised"
import { pypiName } from "@glacis/domain/packages/download-address"
import { type Entry, type Link, type Neighbours, placed } from "../reader.ts"
import { type PythonDeclaration, pyprojectIn, splitRequirement } from "./python-project.ts"
import { readLine, requirementStatements, type Statement } from "./requirement-lines.ts"

/** What pip-compile and uv say brings a requirement: `via a, b` on one line, or `via` and then one on each line. */
const originsOf = ({ comments }: Statement): ReadonlyArray<string> => {
  const start = comments.findIndex((comment) => /^\s*via(\s|$)/.test(comment))
  const first = comments[start]?.replace(/^\s*via/, "")
  if (first === undefined) return []
  const origins =
    first === "" ? comments.slice(start + 1).filter((comment) => comment.startsWith("  ")) : first.split(",")
  return origins.map((origin) => origin.trim())
}

/**
 * The file that an origin such as `-r main.in` or `app (pyproject.toml)` names. Its path starts wherever the tool was run,
 * so it is looked for beside the compiled file.
 */
const manifestOf = (origin: string): string | undefined => {
  const path = /^-r (\S+)|^\S+ \(([^\s:)]+)[^)]*\)$/.exec(origin)?.slice(1).join("")
  return path && posix.basename(path.replaceAll("\\", "/"))
}

const mostManifests = 20

export const manifestsNamedIn = (statements: ReadonlyArray<Statement>): ReadonlyArray<string> =>
  distinct(statements.flatMap(originsOf).flatMap((origin) => manifestOf(origin) ?? []))
    .filter((name) => /\.(in|txt)$|^pyproject\.toml$/.test(name))
    .slice(0, mostManifests)

const declarationsIn = (neighbours: Neighbours, name: string): ReadonlyArray<PythonDeclaration> =>
  name === "pyproject.toml"
    ? (pyprojectIn(neighbours)?.declarations ?? [])
    : requirementStatements(neighbours.companion(name) ?? "").flatMap(({ text, line }) => {
        const requirement = splitRequirement(text)
        return requirement === undefined ? [] : { ...requirement, dev: null, line }
      })

/** The entries of a requirements file. Only a compiled one says which of them are direct, and what brings the others. */
export const requirementEntries = (
  statements: ReadonlyArray<Statement>,
  neighbours: Neighbours,
): ReadonlyArray<Entry> => {
  const manifests = manifestsNamedIn(statements)
  const declaredIn = memoised(
    mostManifests,
    (manifest: string) =>
      new Map(
        declarationsIn(neighbours, manifest)
          .toReversed()
          .map((each) => [each.name, each]),
      ),
  )
  const asked: Array<Link> = []
  const brought = new Map<string, Array<Link>>()
  const read = statements.map((statement) => {
    const entries = readLine(statement.text)
    const name = entries.flatMap((entry) => ("name" in entry ? pypiName(entry.name) : []))[0] ?? ""
    const id = String(statement.line)
    for (const origin of originsOf(statement)) {
      const file = manifestOf(origin)
      if (file !== undefined) {
        const declared = manifests.includes(file) ? declaredIn(file).get(name) : undefined
        asked.push({ id, name, range: declared?.range, dev: null, line: declared?.line, file })
      } else if (!origin.startsWith("-")) {
        const parent = pypiName(origin.replace(/\[.*/, ""))
        const links = brought.get(parent) ?? []
        links.push({ id })
        brought.set(parent, links)
      }
    }
    return { statement, entries, name, id }
  })
  const project: Entry = { kind: "project", ecosystem: "PyPI", name: "", node: { dependencies: asked } }
  return [
    ...(asked.length > 0 ? [project] : []),
    ...read.flatMap(({ statement: { text, line }, entries, name, id }) => {
      const digests = [...text.matchAll(/--hash[= ](\w+:[\da-f]+)/g)].map(([, digest = ""]) => digest)
      // A name that is pinned once for each platform hands on its dependencies once, or edges would multiply.
      const dependencies = brought.get(name)
      brought.delete(name)
      return placed({ id, line, digests, dependencies }, ...entries)
    }),
  ]
}
