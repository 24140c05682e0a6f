import { posix } from "node:path"
import { tableAt, textAt, valueAt } from "../manifests/document.ts"
import { npmProject, packageJsonIn } from "../npm-project.ts"
import { lineAt, type Position } from "../positions/position.ts"
import type { GraphNode, Neighbours } from "../reader.ts"

/** The projects by their folders, the root first. Before version 9, a file for one project is its own importer. */
export const importersOf = (document: unknown): ReadonlyArray<readonly [folder: string, importer: unknown]> => {
  const importers = tableAt(document, "importers")
  return importers.length === 0
    ? [[".", document]]
    : importers.toSorted(([a], [b]) => Number(b === ".") - Number(a === "."))
}

const projectId = (folder: string): string => `link:${posix.normalize(folder)}`

const pinnedVersion = (pin: unknown): string => textAt(pin) ?? textAt(pin, "version") ?? ""

/** The projects of one document, and the nodes of each key of its `packages`. */
export const pnpmGraph = (
  document: unknown,
  major: number,
  neighbours: Neighbours,
  positions: Position | undefined,
) => {
  // From version 9, a package has a snapshot for each set of peers that it is installed with, and the edges are there.
  const snapshots = valueAt(document, "snapshots") ?? valueAt(document, "packages")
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
    return valueAt(snapshots, key) === undefined ? version : key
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

  const nodesOf = (key: string): ReadonlyArray<GraphNode> =>
    (variants.get(key) ?? [key]).map((id) => ({
      id,
      line: lineAt(positions, "packages", key),
      digests: textAt(document, "packages", key, "resolution", "integrity")?.split(" "),
      dependencies: [...tableAt(snapshots, id, "dependencies"), ...tableAt(snapshots, id, "optionalDependencies")].map(
        ([name, pin]) => ({ id: idOf(name, pinnedVersion(pin), "."), name }),
      ),
    }))

  return { projects, nodesOf }
}
