import { NotInCatalogue, type ReleaseCatalogue } from "@glacis/domain/inventory/fix/catalogue"
import { type Declaration, keyOf, type Link, root, type Tree } from "@glacis/domain/inventory/fix/tree"
import { Effect, Result } from "effect"
import { conflictKeyOf } from "../maven/artifact-types.ts"
import type { TreeNode } from "../maven/dependency-tree.ts"
import { type Artifact, nameOf } from "../maven/repository.ts"
import type { ResolvedModule } from "../maven/resolve-modules.ts"
import { isSnapshot } from "../maven/version-range.ts"

const isOwnModule = ({ descriptor }: TreeNode): boolean => !!(descriptor && Result.getOrUndefined(descriptor)?.file)

/**
 * A version that the project spells out is changed there, and moves all that share its property. One that a parent or
 * a BOM from elsewhere sets gets an entry in the topmost POM, together with the rest of its group at that version:
 * log4j-core does not run with an older log4j-api.
 */
const declarationOf = (
  node: TreeNode,
  isDirect: boolean,
  managed: ReadonlySet<string>,
  top: string,
): Declaration | undefined => {
  const { group, versionSource: { place, property } = {} } = node.dependency
  if (place !== undefined) {
    const tie = property && `${place.file} ${property}`
    return { file: place.file, as: isDirect ? "dependency" : "override", tie, property }
  }
  return isDirect || managed.has(node.key)
    ? { file: top, as: "override", isNew: true, tie: `${group} ${node.version}` }
    : undefined
}

/** The modules that inherit from one POM, as one tree. Of the requests for an artifact, it holds the one that won. */
export const mavenTree = (modules: ReadonlyArray<ResolvedModule>, top: string): Tree => {
  const tree = new Map<string, Map<string, Link>>()
  for (const { tree: nodes, effective } of modules) {
    const managed = new Set(effective.managed.filter(({ version }) => version).map(conflictKeyOf))
    const parents = new Map(nodes.toReversed().flatMap((node) => node.children.map(({ to }) => [to, node] as const)))
    for (const node of nodes) {
      const { dependency, version, direct, key } = node
      if (version === undefined || isOwnModule(node)) continue
      const above = direct ? undefined : parents.get(key)
      const parent =
        above?.version && !isOwnModule(above) ? keyOf({ name: nameOf(above.dependency), version: above.version }) : root
      const declared = declarationOf(node, parent === root, managed, top)
      const link = { name: nameOf(dependency), version, range: dependency.version?.text ?? version, declared }
      tree.set(parent, (tree.get(parent) ?? new Map()).set(JSON.stringify(link), link))
    }
  }
  return new Map([...tree].map(([key, links]) => [key, [...links.values()]]))
}

export const artifactOf = (name: string): Artifact => {
  const [group = "", artifact = ""] = name.split(":")
  return { group, artifact }
}

/** Maven's order puts these above the release, since it does not know them as qualifiers. */
const isPreview = (version: string): boolean =>
  isSnapshot(version) || /[.-](pr|pre|preview|ea|dev)[.-]?\d*$/i.test(version)

/** The repositories of one module, which its siblings share. */
export const mavenCatalogue = ({ versionsOf, treeWith }: ResolvedModule): ReleaseCatalogue => ({
  versionsOf: Effect.fnUntraced(function* (name) {
    const listed = yield* Effect.mapError(versionsOf(artifactOf(name)), ({ detail }) => new NotInCatalogue({ detail }))
    if (Result.isFailure(listed))
      return yield* new NotInCatalogue({ detail: `the list of versions of ${name} ${listed.failure.cause}` })
    return listed.success.flatMap((version) => (isPreview(version) ? [] : [{ version }]))
  }),
  metadataOf: Effect.fnUntraced(function* ({ name, version }) {
    const alone = { ...artifactOf(name), version: { text: version }, type: "jar", classifier: "", exclusions: [] }
    const unset = { scope: undefined, optional: undefined, place: undefined, versionSource: undefined }
    const nodes = yield* Effect.mapError(
      treeWith({ dependencies: [{ ...alone, ...unset }], managed: [] }),
      ({ detail }) => new NotInCatalogue({ detail }),
    )
    const { descriptor, children = [] } = nodes.find(({ direct }) => direct) ?? {}
    const lack =
      descriptor && Result.match(descriptor, { onFailure: (why) => why, onSuccess: ({ missing }) => missing[0] })
    if (lack) return yield* new NotInCatalogue({ detail: `a POM of ${name}:${version} ${lack.cause}` })
    return {
      needs: children.map(({ dependency }) => ({ name: nameOf(dependency), range: dependency.version?.text ?? "" })),
    }
  }),
})
