import { entriesOf, maybe, maybeMap } from "@glacis/domain/kernel/lenient"
import { documentDecoder } from "@glacis/domain/kernel/plain-data"
import { parseSyml } from "@yarnpkg/parsers"
import { Schema } from "effect"
import { readPlainYaml } from "../lockfiles/plain-yaml.ts"
import { refuseSwollen } from "../lockfiles/yaml-aliases.ts"
import { type Content, dangling, type Entry, local, parsedOnce, placed, type Reader } from "../reader.ts"
import { manifestBeside, projectOf } from "./npm-manifest.ts"
import { isAddress, isLocalSource, npmEntries, splitSpecifier, unaliased } from "./npm-specifier.ts"
import { type IsWanted, wantedSources } from "./npm-wanted-sources.ts"
import { parseClassic } from "./yarn-classic-syntax.ts"
import { type Block, berryManifests, classicManifests, yarnGraph } from "./yarn-graph.ts"

const Fields = Schema.Struct({
  version: Schema.String,
  resolved: maybe(Schema.String),
  integrity: maybe(Schema.String),
  resolution: maybe(Schema.String),
  dependencies: maybeMap(Schema.Unknown),
  optionalDependencies: maybeMap(Schema.Unknown),
})

const decodeFields = documentDecoder(Schema.Record(Schema.String, Fields))

/** The parser repeats a classic block under each of its descriptors, as one and the same object. */
const blocksOf = (parsed: Readonly<Record<string, unknown>>): ReadonlyArray<Block> => {
  const blocks = new Map<unknown, Block>()
  for (const [key, fields] of Object.entries(decodeFields(parsed))) {
    const block = blocks.get(parsed[key]) ?? { keys: [], descriptors: [], fields }
    block.keys.push(key)
    for (const descriptor of key.split(/, */)) block.descriptors.push(splitSpecifier(descriptor))
    blocks.set(parsed[key], block)
  }
  return [...blocks.values()]
}

const askedAddress = ({ descriptors }: Block): string | undefined =>
  descriptors.find(([, range]) => isAddress(range))?.[1]

/**
 * The file has no copy of package.json, so an address that none of its packages asks for is taken as the project's own
 * dependency.
 */
const addressesOfProject = (blocks: ReadonlyArray<Block>): ReadonlyArray<string> => {
  const packages = blocks.filter(({ fields }) => !fields.resolution?.includes("@workspace:"))
  const theirs = new Set(
    packages
      .flatMap(({ fields }) => [...entriesOf(fields.dependencies), ...entriesOf(fields.optionalDependencies)])
      .map(([name, range]) => `${name}@${String(range)}`),
  )
  return blocks
    .flatMap(({ descriptors }) => descriptors)
    .flatMap(([name, range]) => (isAddress(range) && !theirs.has(`${name}@${range}`) ? [range] : []))
}

const classicEntries = (block: Block, isWanted: IsWanted): ReadonlyArray<Entry> => {
  const { descriptors, fields } = block
  // Yarn's `resolutions` adds its own descriptor beside those that it overrides, so an `npm:` one is preferred.
  const [written = "", range = ""] = descriptors.find(([, range]) => range.startsWith("npm:")) ?? descriptors[0] ?? []
  const [name] = unaliased(written, range)
  const asked = askedAddress(block)
  const address = fields.resolved ?? asked
  if (address !== undefined && isLocalSource(address)) return [local(name)]
  const sha1 = /#([\da-f]{40})$/.exec(address ?? "")?.[1]
  const integrity = fields.integrity ?? (sha1 && `sha1-${Buffer.from(sha1, "hex").toString("base64")}`)
  return npmEntries(
    { name, version: fields.version, address, integrity, isAskedByAddress: asked !== undefined },
    isWanted,
  )
}

const berryEntries = (resolution: string, block: Block, isWanted: IsWanted): ReadonlyArray<Entry> => {
  const [name, reference] = splitSpecifier(resolution)
  const patched = /^patch:([^#]+)/.exec(reference)?.[1]
  if (patched !== undefined) return berryEntries(decodeURIComponent(patched), block, isWanted)
  const [version = "", parameters] = reference.split("::")
  const address = new URLSearchParams(parameters).get("__archiveUrl") ?? undefined
  return npmEntries(
    {
      name,
      version,
      address,
      isAskedByAddress: !address && askedAddress(block) !== undefined && isAddress(version),
    },
    isWanted,
  )
}

const dependenciesOf = (blocks: ReadonlyArray<Block>): ReadonlyArray<string> =>
  blocks.flatMap(({ fields }) => Object.keys(fields.dependencies ?? {}))

/** Yarn 1 writes no entry for a workspace, so a dependency on one looks like a dependency whose entry is lost. */
const tellWorkspaces = (missing: ReturnType<typeof dangling>, blocks: ReadonlyArray<Block>, content: Content) => {
  const project = projectOf(content)
  const members = new Set(project?.members.map(({ name }) => name))
  // Without the workspaces' own manifests, their names are unknown.
  const hasUnknownMembers = project?.hasWorkspaces === true && members.size === 0
  const lastName = blocks.at(-1)?.descriptors[0]?.[0] ?? ""
  const namedByReleases = new Set(dependenciesOf(blocks.filter((block) => askedAddress(block) === undefined)))
  return missing.map((entry): Entry => {
    const { name } = entry
    // The file is sorted, so truncation can only lose names that sort after its last entry.
    const canBeCutOff = name > lastName
    const mayBeWorkspace = namedByReleases.has(name)
      ? hasUnknownMembers && !canBeCutOff
      : hasUnknownMembers || project === undefined
    if (members.has(name) || mayBeWorkspace)
      return { kind: "local", name, reason: "has no entry, as a workspace has none" }
    if (canBeCutOff) return entry
    const reason = `is named as a dependency but has no entry${project ? "" : ", and no package.json says that it is a workspace"}`
    return { kind: "unchecked", name, reason, gap: "no_exact_version", ecosystem: "npm", remedy: "yarn install" }
  })
}

const isBerry = (text: string): boolean => /^"?__metadata"?:/m.test(text)

/** Yarn tells its users to make an empty file to mark a project's root. A failed export leaves the same. */
const emptyWithoutProject: Entry = {
  kind: "unchecked",
  name: "the file",
  reason: "is empty, and no package.json is beside it",
  gap: "unread_dependencies",
  remedy: "yarn install",
}

const blocksIn = parsedOnce(({ text }) => {
  const { __metadata, ...parsed } = isBerry(text)
    ? (readPlainYaml(text) ?? refuseSwollen(parseSyml(text), text))
    : parseClassic(text)
  return blocksOf(parsed)
})

const read = (content: Content): ReadonlyArray<Entry> => {
  const { text } = content
  if (text.trim() === "") return manifestBeside(content) ? [] : [emptyWithoutProject]
  const blocks = blocksIn(content)
  const { projects, nodes } = yarnGraph(blocks, content, isBerry(text))
  const isWanted = wantedSources(content, () => addressesOfProject(blocks))
  const missing = dangling(
    dependenciesOf(blocks),
    blocks.flatMap(({ descriptors }) => descriptors.map(([name]) => name)),
  )
  return [
    ...projects,
    ...blocks.flatMap((block, index) =>
      placed(
        nodes[index],
        ...(block.fields.resolution
          ? berryEntries(block.fields.resolution, block, isWanted)
          : classicEntries(block, isWanted)),
      ),
    ),
    ...(missing.length === 0 || isBerry(text) ? missing : tellWorkspaces(missing, blocks, content)),
  ]
}

export const yarnLock: Reader = {
  format: "yarn.lock",
  paths: /(^|\/)yarn\.lock$/i,
  entryMark: /^(?!"?__metadata)[^\s#]/,
  needsMarker: true,
  mayBeEmpty: true,
  recognises: ({ text }) => /^# yarn lockfile v1$/m.test(text) || isBerry(text) || /:\n {2}version "/.test(text),
  companions: (content) => (isBerry(content.text) ? berryManifests(blocksIn(content)) : classicManifests(content)),
  read,
}
