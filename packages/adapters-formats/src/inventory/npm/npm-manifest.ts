import { posix } from "node:path"
import { Predicate, Result } from "effect"
import { FAILSAFE_SCHEMA, load } from "js-yaml"
import { refuseSwollen } from "../lockfiles/yaml-aliases.ts"
import { textsAt } from "../manifests/document.ts"
import { isInWorkspace } from "../manifests/workspace-patterns.ts"
import type { Content } from "../reader.ts"
import { workspacePatternsIn } from "./npm-project.ts"
import { isAddress, isLocalSource } from "./npm-specifier.ts"

type Document = Readonly<Record<string, unknown>>

export const documentIn = (text: string | undefined, parse: (text: string) => unknown): Document | undefined => {
  const document = text && Result.getOrUndefined(Result.try(() => parse(text)))
  return Predicate.isObject(document) ? document : undefined
}

export const parseYaml = (text: string): unknown => refuseSwollen(load(text, { schema: FAILSAFE_SCHEMA }), text)

/** The package.json beside a lockfile, if it is at hand and can be read. */
export const manifestBeside = ({ companion }: Content): Document | undefined =>
  documentIn(companion("package.json"), JSON.parse)

const sections = new Set([
  ...["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"],
  ...["overrides", "resolutions", "packageExtensions", "catalog", "catalogs", "workspaces", "pnpm", "specifiers"],
])

/** The repositories, URLs and paths that a manifest, or a lockfile's copy of one, asks for. */
export const addressesIn = (manifest: unknown): ReadonlyArray<string> => {
  if (!Predicate.isObject(manifest)) return []
  const values: Array<unknown> = []
  for (const key in manifest) if (sections.has(key)) values.push(manifest[key])
  const addresses: Array<string> = []
  for (const value of values) {
    if (typeof value === "string" && isAddress(value)) addresses.push(value)
    if (!Predicate.isObject(value)) continue
    // Beside its specifier, pnpm's copy has the version that it resolved to.
    if (typeof value.specifier === "string") values.push(value.specifier)
    else for (const key in value) values.push(value[key])
  }
  return addresses
}

export interface NpmProject {
  /** The package.json beside the lockfile, and the settings of pnpm and Yarn there. */
  readonly roots: ReadonlyArray<Document>
  readonly hasWorkspaces: boolean
  /** The package.json of each workspace and linked folder that is at hand. */
  readonly members: ReadonlyArray<Document>
}

/** The manifests that a lockfile was made from. Undefined without a package.json beside it. */
export const projectOf = (content: Content): NpmProject | undefined => {
  const root = manifestBeside(content)
  const [pnpm, yarn] = ["pnpm-workspace.yaml", ".yarnrc.yml"].map((name) =>
    documentIn(content.companion(name), parseYaml),
  )
  if (root === undefined) return undefined
  const workspaces = [...workspacePatternsIn(root), ...textsAt(pnpm, "packages")]
  const linked = addressesIn(root).flatMap((address) => (isLocalSource(address) ? address.replace(/^\w+:/, "") : []))
  const patterns = [...workspaces, ...linked]
  const members = (patterns.length === 0 ? [] : content.filesBelow())
    .filter((path) => path.endsWith("/package.json") && isInWorkspace(patterns, posix.dirname(path)))
    .map((path) => documentIn(content.companion(path), JSON.parse))
  return {
    roots: [root, pnpm, yarn].filter(Predicate.isNotUndefined),
    hasWorkspaces: workspaces.length > 0,
    members: members.filter(Predicate.isNotUndefined),
  }
}
