import { posix } from "node:path"
import { parse } from "smol-toml"
import { type CompanionDocument, companionDocument } from "../companion-document.ts"
import { IdIndex } from "../id-index.ts"
import { acceptsCrate, dependencyTablesIn } from "../manifests/cargo.ts"
import { tableAt, textAt, textsAt, valueAt } from "../manifests/document.ts"
import { isInWorkspace } from "../manifests/workspace-patterns.ts"
import { lineAt } from "../positions/position.ts"
import { tomlPositions } from "../positions/toml-positions.ts"
import type { Content, Entry, GraphNode, Link } from "../reader.ts"

export interface Crate {
  readonly name: string
  readonly version: string
  readonly source?: string | null | undefined
  readonly checksum?: string | null | undefined
  /** Each is a name, with the version and the source where those are needed to tell crates apart. */
  readonly dependencies?: ReadonlyArray<string> | null | undefined
}

const rootPath = "Cargo.toml"

const manifestAt = (content: Content, path: string) => companionDocument(content, path, parse, tomlPositions)

/** The root's manifest and, in a workspace, those below it that it does not exclude. */
export const cargoManifests = (content: Content): ReadonlyArray<string> => {
  const workspace = valueAt(manifestAt(content, rootPath).value, "workspace")
  const excluded = textsAt(workspace, "exclude").map((folder) => posix.join(folder, "/"))
  const below = workspace === undefined ? [] : content.filesBelow().filter((path) => path.endsWith(`/${rootPath}`))
  // A fixture or a vendored copy may have a member's name, so the listed members come first.
  const isListed = (path: string) => isInWorkspace(textsAt(workspace, "members"), posix.dirname(path))
  const others = below.filter((path) => !isListed(path) && !excluded.some((folder) => path.startsWith(folder)))
  return [rootPath, ...below.filter(isListed), ...others]
}

const declarationsIn = ({ value, positions }: CompanionDocument, root: unknown) =>
  dependencyTablesIn(value).flatMap((keys) =>
    tableAt(value, ...keys).map(([name, own]) => {
      const written = valueAt(own, "workspace") === true ? valueAt(root, "workspace", "dependencies", name) : own
      return {
        crate: textAt(written, "package") ?? name,
        name,
        range: textAt(written) ?? textAt(written, "version"),
        dev: keys.at(-1)?.startsWith("dev") === true,
        line: lineAt(positions, ...keys, name),
      }
    }),
  )

/** The workspace's members as projects, and a node for each other crate. */
export const cargoGraph = (crates: ReadonlyArray<Crate>, content: Content) => {
  const positions = tomlPositions(content.text)
  const index = new IdIndex(
    crates.flatMap(({ name, version, source }, rank) =>
      [name, `${name} ${version}`, `${name} ${version} (${source?.replace(/#.*/, "")})`].map(
        (key) => [key, String(rank)] as const,
      ),
    ),
  )
  const manifests = cargoManifests(content).map((path) => manifestAt(content, path))
  const root = manifests[0]?.value
  const byName = new Map(manifests.toReversed().map((each) => [textAt(each.value, "package", "name"), each]))
  const needed = new Set(crates.flatMap(({ dependencies }) => dependencies ?? []).flatMap(index.idsOf))
  const isWorkspace = root === undefined || valueAt(root, "workspace") !== undefined
  const patched = new Set(tableAt(root, "patch").flatMap(([, table]) => tableAt(table).map(([name]) => name)))

  /** The lockfile lists a member's dependencies of all scopes together, so only its manifest tells them apart. */
  const declared = (links: ReadonlyArray<Link>, manifest: CompanionDocument | undefined): ReadonlyArray<Link> => {
    const declarations = manifest === undefined ? [] : declarationsIn(manifest, root)
    const ranks = new IdIndex(declarations.map(({ crate }, rank) => [crate, String(rank)] as const))
    return links.flatMap(({ id }): ReadonlyArray<Link> => {
      const { name = "", version = "" } = crates[Number(id)] ?? {}
      const named = ranks.idsOf(name).flatMap((rank) => declarations[Number(rank)] ?? [])
      const fitting = named.length > 1 ? named.filter(({ range }) => acceptsCrate(range)(version)) : named
      return fitting.length === 0
        ? [{ id, dev: null }]
        : fitting.map(({ name, range, dev, line }) => ({ id, name, range, dev, line }))
    })
  }

  const [roots, members]: [Array<Entry>, Array<Entry>] = [[], []]
  const nodes = crates.map(({ name, version, source, checksum, dependencies }, rank): GraphNode | undefined => {
    const links = (dependencies ?? []).flatMap(index.idsOf).map((id) => ({ id }))
    const node = { id: String(rank), line: lineAt(positions, "package", rank, "name"), dependencies: links }
    const manifest = byName.get(name)
    const isMember = manifest !== undefined || isWorkspace || !needed.has(node.id)
    if (source || !isMember || (patched.has(name) && manifest?.path !== rootPath))
      return { ...node, digests: checksum ? [`sha256:${checksum}`] : undefined }
    const isRoot = root === undefined ? !needed.has(node.id) : manifest?.path === rootPath
    byName.delete(name)
    const projects = isRoot ? roots : members
    projects.push({
      kind: "project",
      ecosystem: "crates.io",
      name,
      version,
      manifest: manifest?.path,
      node: { ...node, dependencies: declared(links, manifest) },
    })
    return undefined
  })
  return { projects: [...roots, ...members], nodes }
}
