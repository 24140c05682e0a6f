import { posix } from "node:path"
import { Predicate } from "effect"
import { tableAt, textAt, valueAt } from "../manifests/document.ts"
import { lineAt, type Position } from "../positions/position.ts"
import type { GraphNode, Link, Neighbours } from "../reader.ts"
import { npmProject, packageJsonIn } from "./npm-project.ts"

/** The projects by their folders, the root first. Before version 9, a file for one project is its own importer. */
export const importersOf = (document: unknown): ReadonlyArray<readonly [folder: string, importer: unknown]> => {
  const importers = tableAt(document, "importers")
  return importers.length === 0
    ? [[".", document]]
    : importers.toSorted(([a], [b]) => Number(b === ".") - Number(a === "."))
}

const projectId = (folder: string): string => `link:${posix.normalize(folder)}`

const pinnedVersion = (pin: unknown): string => (typeof pin === "string" ? pin : (textAt(pin, "version") ?? ""))

/** The projects of one document, and the nodes of each key of its `packages`. */
export const pnpmGraph = (
  document: unknown,
  major: number,
  neighbours: Neighbours,
  positions: Position | undefined,
) => {
  // From version 9, a package has a snapshot for each set of peers that it is installed with, and the edges are there.
  const written = valueAt(document, "snapshots") ?? valueAt(document, "packages")
  const snapshots = Predicate.isObject(written) ? written : {}
  const variants = new Map<string, Array<string>>()
  for (const [id] of tableAt(document, "snapshots")) {
    const key = id.replace(/\(.*$/, "")
    const known = variants.get(key)
    if (known === undefined) variants.set(key, [id])
    else known.push(id)
  }

  /** In place of a version, an alias or a repository has the whole key. */
  const idOf = (name: string, version: string, folder: string): string => {
    if (version.startsWith("link:")) return projectId(posix.join(folder, version.slice("link:".length)))
    const key = major >= 7 ? `${name}@${version}` : major === 6 ? `/${name}@${version}` : `/${name}/${version}`
    return snapshots[key] === undefined ? version : key
  }

  const projects = importersOf(document).map(([folder, importer]) =>
    npmProject(packageJsonIn(neighbours, folder), {
      id: projectId(folder),
      name: folder === "." ? "" : folder,
      line: lineAt(positions, "importers", folder),
      declarations: ["dependencies", "optionalDependencies", "devDependencies"].flatMap((table) =>
        tableAt(importer, table).map(([name, pin]) => ({
          name,
          range: textAt(pin, "specifier") ?? textAt(importer, "specifiers", name),
          dev: table === "devDependencies",
          table,
        })),
      ),
      idsOf: ({ name, table }) => [idOf(name, pinnedVersion(valueAt(importer, table, name)), folder)],
    }),
  )

  const addLinks = (links: Array<Link>, table: unknown): void => {
    if (!Predicate.isObject(table)) return
    for (const name in table) links.push({ id: idOf(name, pinnedVersion(table[name]), "."), name })
  }

  const nodesOf = (key: string, integrity: string | null | undefined): ReadonlyArray<GraphNode> =>
    (variants.get(key) ?? [key]).map((id) => {
      const dependencies: Array<Link> = []
      const snapshot = snapshots[id]
      if (Predicate.isObject(snapshot)) {
        addLinks(dependencies, snapshot.dependencies)
        addLinks(dependencies, snapshot.optionalDependencies)
      }
      return { id, line: positions?.at("packages")?.at(key)?.line, digests: integrity?.split(" "), dependencies }
    })

  return { projects, nodesOf }
}
