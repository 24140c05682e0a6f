import { posix } from "node:path"
import { pypiName } from "@glacis/domain/packages/download-address"
import { scopeOfGroups } from "../group-scope.ts"
import { IdIndex } from "../id-index.ts"
import { listAt, tableAt, textAt, textsAt, valueAt } from "../manifests/document.ts"
import { lineAt } from "../positions/position.ts"
import { tomlPositions } from "../positions/toml-positions.ts"
import type { Content, Entry, GraphNode, Link } from "../reader.ts"
import { pyprojectIn } from "./python-project.ts"

const nameOf = (item: unknown): string => pypiName(textAt(item, "name") ?? "")

/** The folder of the root or of a workspace's member. Any other package from a folder is a dependency. */
const memberFolderOf = (entry: unknown, members: ReadonlySet<string>): string | undefined => {
  const folder = textAt(entry, "source", "editable") ?? textAt(entry, "source", "virtual")
  return folder === "." || members.has(nameOf(entry)) ? folder : undefined
}

const membersOf = (lockfile: unknown): ReadonlySet<string> => new Set(textsAt(lockfile, "manifest", "members"))

export const uvProjectFolders = (lockfile: unknown): ReadonlyArray<string> => {
  const members = membersOf(lockfile)
  return [".", ...listAt(lockfile, "package").flatMap((entry) => memberFolderOf(entry, members) ?? [])]
}

/** What a project asks for in one scope: as it was resolved, and as it was written. */
interface Section {
  readonly resolved: ReadonlyArray<unknown>
  readonly written: ReadonlyArray<unknown>
  readonly dev: boolean | null
}

const sectionsOf = (entry: unknown): ReadonlyArray<Section> => [
  {
    resolved: [
      ...listAt(entry, "dependencies"),
      ...tableAt(entry, "optional-dependencies").flatMap(([, list]) => listAt(list)),
    ],
    written: listAt(entry, "metadata", "requires-dist"),
    dev: false,
  },
  ...tableAt(entry, "dev-dependencies").map(([group, list]) => ({
    resolved: listAt(list),
    written: listAt(entry, "metadata", "requires-dev", group),
    dev: scopeOfGroups([group]),
  })),
]

/** A workspace's root need not be a package, and then has its groups in the `manifest` table. */
const sectionsOfManifest = (lockfile: unknown): ReadonlyArray<Section> =>
  [
    ["main", valueAt(lockfile, "manifest", "requirements")] as const,
    ...tableAt(lockfile, "manifest", "dependency-groups"),
  ]
    .map(([group, list]) => ({ resolved: listAt(list), written: listAt(list), dev: scopeOfGroups([group]) }))
    .filter(({ resolved }) => resolved.length > 0)

/**
 * The projects of a uv.lock, and the nodes of each other package. An extra is a node of its own, since development may
 * ask for an extra of a package that production uses without it.
 */
export const uvGraph = (lockfile: unknown, content: Content) => {
  const positions = tomlPositions(content.text)
  const packages = listAt(lockfile, "package")
  const index = new IdIndex(
    packages.flatMap((entry, rank) =>
      [nameOf(entry), `${nameOf(entry)} ${textAt(entry, "version")}`].map((key) => [key, String(rank)] as const),
    ),
  )
  const idsOf = (request: unknown): ReadonlyArray<string> => {
    const version = textAt(request, "version")
    const extras = [...textsAt(request, "extra"), ...textsAt(request, "extras")]
    return index.idsOf(version === undefined ? nameOf(request) : `${nameOf(request)} ${version}`).flatMap((id) => {
      const entry = packages[Number(id)]
      const locked = extras.filter((extra) => valueAt(entry, "optional-dependencies", extra) !== undefined)
      return locked.length === 0 || memberFolderOf(entry, members) ? [id] : locked.map((extra) => `${id}[${extra}]`)
    })
  }
  const linksTo = (requests: ReadonlyArray<unknown>): ReadonlyArray<Link> =>
    requests.flatMap(idsOf).map((id) => ({ id }))
  const members = membersOf(lockfile)

  const toProject = (folder: string, entry: unknown, sections: ReadonlyArray<Section>, node: GraphNode): Entry => {
    const pyproject = pyprojectIn(content, folder)
    const lines = new Map(pyproject?.declarations.toReversed().map(({ name, dev, line }) => [`${dev} ${name}`, line]))
    const dependencies = sections.flatMap(({ resolved, written, dev }) => {
      const ranges = new Map(written.map((request) => [nameOf(request), textAt(request, "specifier")]))
      return resolved.flatMap((request) => {
        const name = nameOf(request)
        return idsOf(request).map((id) => ({
          id,
          name,
          range: ranges.get(name),
          dev,
          line: lines.get(`${dev} ${name}`),
        }))
      })
    })
    return {
      kind: "project",
      ecosystem: "PyPI",
      name: textAt(entry, "name") ?? "",
      version: textAt(entry, "version"),
      manifest: pyproject?.path,
      node: { ...node, dependencies },
    }
  }

  const ofManifest = sectionsOfManifest(lockfile)
  const projects = ofManifest.length === 0 ? [] : [toProject(".", undefined, ofManifest, {})]
  const folders = new Set<string>()
  const nodes = packages.map((entry, rank): ReadonlyArray<GraphNode> => {
    const [id, line] = [String(rank), lineAt(positions, "package", rank, "name")]
    const folder = memberFolderOf(entry, members)
    if (folder !== undefined && !folders.has(posix.normalize(folder))) {
      folders.add(posix.normalize(folder))
      projects[folder === "." ? "unshift" : "push"](toProject(folder, entry, sectionsOf(entry), { id, line }))
      return []
    }
    const needs = listAt(entry, "dependencies").filter((request) => idsOf(request).length > 0)
    const digests = [valueAt(entry, "sdist"), ...listAt(entry, "wheels")].flatMap((file) => textAt(file, "hash") ?? [])
    return [
      { id, line, digests, dependencies: linksTo(needs) },
      ...tableAt(entry, "optional-dependencies").map(([extra, list]) => ({
        id: `${id}[${extra}]`,
        line,
        digests,
        dependencies: linksTo([...needs, ...listAt(list)]),
      })),
    ]
  })
  // Where every request names an extra, nothing leads to the package without one.
  const asked = new Set(
    [...projects.flatMap((project) => ("node" in project && project.node) || []), ...nodes.flat()].flatMap(
      ({ dependencies = [] }) => dependencies.map(({ id }) => id),
    ),
  )
  const inUse = (variants: ReadonlyArray<GraphNode>): ReadonlyArray<GraphNode> => {
    const used = variants.filter(({ id = "" }) => asked.has(id))
    return used.length > 0 ? used : variants.slice(0, 1)
  }
  return { projects, nodes: nodes.map(inUse) }
}
