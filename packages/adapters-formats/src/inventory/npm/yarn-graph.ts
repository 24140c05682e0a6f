import { posix } from "node:path"
import { Result } from "effect"
import { IdIndex } from "../id-index.ts"
import { tableAt, textAt } from "../manifests/document.ts"
import { isInWorkspace } from "../manifests/workspace-patterns.ts"
import { outlinePositions } from "../positions/outline-positions.ts"
import type { Content, Entry, GraphNode, Link } from "../reader.ts"
import {
  type Declaration,
  declarationsIn,
  npmProject,
  packageJsonIn,
  packageJsonPath,
  workspacePatternsIn,
} from "./npm-project.ts"
import { splitSpecifier } from "./npm-specifier.ts"

type Maybe<Value> = Value | null | undefined
type Descriptor = readonly [name: string, range: string]

export interface Block {
  /** As the parser gives them: one for each descriptor in Yarn 1, and one for all of them later. */
  readonly keys: Array<string>
  /** Every request, such as `name@^1.0.0`, that resolved to this release. */
  readonly descriptors: Array<Descriptor>
  readonly fields: {
    readonly version: string
    readonly resolved?: Maybe<string>
    readonly integrity?: Maybe<string>
    readonly resolution?: Maybe<string>
    readonly dependencies?: Maybe<Readonly<Record<string, unknown>>>
    readonly optionalDependencies?: Maybe<Readonly<Record<string, unknown>>>
  }
}

const workspaceFolderOf = ({ fields }: Block): string | undefined =>
  /^workspace:(.*)/.exec(splitSpecifier(fields.resolution ?? "")[1])?.[1]

export const berryManifests = (blocks: ReadonlyArray<Block>): ReadonlyArray<string> =>
  blocks.flatMap((block) => workspaceFolderOf(block) ?? []).map(packageJsonPath)

/** Yarn 1 leaves no trace of the projects in its lockfile. */
export const classicManifests = (content: Content): ReadonlyArray<string> => {
  const patterns = workspacePatternsIn(packageJsonIn(content, "").value)
  const isMember = (path: string) => path.endsWith("/package.json") && isInWorkspace(patterns, posix.dirname(path))
  return ["package.json", ...(patterns.length === 0 ? [] : content.filesBelow().filter(isMember))]
}

/** A dependency lacks the default protocol and the parameters that its descriptor has. */
const keyOf = (descriptor: Descriptor): string => `${descriptor[0]}@${descriptor[1].replace(/^npm:|::.*/g, "")}`

const isPatched = (descriptor: Descriptor): boolean => descriptor[1].startsWith("patch:")

/** A patched package has two blocks, and whoever asks for one gets both. */
const keysOf = (descriptor: Descriptor): ReadonlyArray<string> => {
  const patched = /^patch:([^#]+)/.exec(descriptor[1])?.[1]
  const inner = patched && Result.getOrUndefined(Result.try(() => decodeURIComponent(patched)))
  return inner ? [keyOf(descriptor), keyOf(splitSpecifier(inner))] : [keyOf(descriptor)]
}

const requestsOf = ({ fields }: Block): ReadonlyArray<Descriptor> => {
  const requests: Array<Descriptor> = []
  for (const table of [fields.dependencies, fields.optionalDependencies])
    for (const name in table) requests.push([name, String(table[name])])
  return requests
}

/** `resolutions` and catalogs replace a range before it is locked. Where that is not followed, any version may be meant. */
const resolverOf = (blocks: ReadonlyArray<Block>, resolutions: ReadonlyArray<Descriptor>) => {
  const [byDescriptor, byName] = [new IdIndex(), new IdIndex()]
  blocks.forEach(({ descriptors }, index) => {
    for (const descriptor of descriptors) {
      for (const key of keysOf(descriptor)) byDescriptor.add(key, String(index))
      byName.add(descriptor[0], String(index))
    }
  })
  const exactly = (descriptor: Descriptor): ReadonlyArray<string> =>
    isPatched(descriptor)
      ? [...new Set(keysOf(descriptor).flatMap(byDescriptor.idsOf))]
      : byDescriptor.idsOf(keyOf(descriptor))
  const dictated = new IdIndex(resolutions.flatMap((each) => exactly(each).map((id) => [each[0], id] as const)))
  return (descriptor: Descriptor): ReadonlyArray<string> => {
    const exact = exactly(descriptor)
    if (exact.length > 0) return exact
    const replaced = dictated.idsOf(descriptor[0])
    return replaced.length > 0 ? replaced : byName.idsOf(descriptor[0])
  }
}

type Resolve = ReturnType<typeof resolverOf>

const linksOf = (block: Block, resolve: Resolve): ReadonlyArray<Link> => {
  const links: Array<Link> = []
  for (const request of requestsOf(block))
    for (const id of resolve(request)) links.push({ id, name: request[0], range: request[1] })
  return links
}

const classicProjects = (
  blocks: ReadonlyArray<Block>,
  content: Content,
  resolve: Resolve,
  resolutions: ReadonlyArray<Descriptor>,
): ReadonlyArray<Entry> => {
  const manifests = classicManifests(content).map((path) => packageJsonIn(content, posix.dirname(path)))
  if (manifests[0]?.value === undefined) return []
  // Yarn 1 installs no peers.
  const installedBy = (manifest: unknown) =>
    declarationsIn(manifest).filter(({ table }) => table !== "peerDependencies")
  const members = new Map(manifests.slice(1).map(({ path, value }) => [textAt(value, "name"), path]))
  const isAccountedFor = (): boolean => {
    const declared = manifests.flatMap(({ value }) =>
      installedBy(value).map(({ name, range = "" }): Descriptor => [name, range]),
    )
    const asked = new Set([...declared, ...resolutions, ...blocks.flatMap(requestsOf)].map(keyOf))
    return members.size > 0 && blocks.every(({ descriptors }) => descriptors.every((each) => asked.has(keyOf(each))))
  }
  // A workspace whose package.json is not at hand may need in production what the others only develop with.
  const isWhole = workspacePatternsIn(manifests[0].value).length === 0 || isAccountedFor()
  return manifests.map((manifest) =>
    npmProject(manifest, {
      id: manifest.path,
      declarations: installedBy(manifest.value).map((each) => (each.dev && !isWhole ? { ...each, dev: null } : each)),
      idsOf: ({ name, range = "" }) => {
        const [ids, member] = [resolve([name, range]), members.get(name)]
        return ids.length === 0 && member !== undefined ? [member] : ids
      },
    }),
  )
}

/** The block of a workspace lists its dependencies of both scopes together. */
const berryProject = (block: Block, node: GraphNode, folder: string, content: Content, resolve: Resolve): Entry => {
  const manifest = packageJsonIn(content, folder)
  const declared = new Map(declarationsIn(manifest.value).map((each) => [each.name, each]))
  return npmProject(manifest, {
    id: node.id ?? "",
    name: splitSpecifier(block.fields.resolution ?? "")[0],
    line: node.line,
    declarations: requestsOf(block).map(
      ([name, range]): Declaration => ({
        dev: null,
        table: "dependencies",
        ...declared.get(name),
        name,
        range: range.replace(/^npm:(?!.+@)/, ""),
      }),
    ),
    idsOf: ({ name, range = "" }) => resolve([name, range]),
  })
}

/** The projects, and a node for each block that is not one of them. */
export const yarnGraph = (blocks: ReadonlyArray<Block>, content: Content, isBerry: boolean) => {
  const positions = outlinePositions(content.text)
  const resolutions = tableAt(packageJsonIn(content, "").value, "resolutions").map(
    ([selector, range]): Descriptor => [
      /((?:@[^/@]+\/)?[^/@]+)(?:@[^/]*)?$/.exec(selector.slice(-512))?.[1] ?? "",
      String(range),
    ],
  )
  const resolve = resolverOf(blocks, resolutions)
  const workspaces: Array<Entry> = []
  const folders = new Set<string>()
  const nodes = blocks.map((block, index): GraphNode | undefined => {
    const node = {
      id: String(index),
      line: block.keys.map(positions.at).find(Boolean)?.line,
      digests: block.fields.integrity?.split(" "),
      dependencies: linksOf(block, resolve),
    }
    const folder = workspaceFolderOf(block)
    if (folder === undefined || folders.has(posix.normalize(folder))) return node
    folders.add(posix.normalize(folder))
    workspaces[folder === "." ? "unshift" : "push"](berryProject(block, node, folder, content, resolve))
    return undefined
  })
  return { projects: isBerry ? workspaces : classicProjects(blocks, content, resolve, resolutions), nodes }
}
