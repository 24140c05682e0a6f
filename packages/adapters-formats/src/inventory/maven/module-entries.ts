import { posix } from "node:path"
import { Result } from "effect"
import { type Entry, type GraphNode, type Link, notFromRegistry, release, type UncheckedEntry } from "../reader.ts"
import { fileOf } from "./artifact-types.ts"
import type { TreeNode } from "./dependency-tree.ts"
import type { TreeEdge } from "./nearest-wins.ts"
import type { Place } from "./pom.ts"
import { hasUnknownProperty } from "./properties.ts"
import { idOf, nameOf, type Unavailable } from "./repository.ts"
import type { ResolvedModule } from "./resolve-modules.ts"
import { isOpen } from "./version-range.ts"

export interface Scan {
  /** The path of the module's POM. */
  readonly path: string
  readonly base: string
  readonly isScanned: (path: string) => boolean
}

/** Parents, BOMs and dependencies share this wording, so that a report has one gap for each cause. */
const unread = (id: string, { cause, remedy }: Unavailable): UncheckedEntry => ({
  kind: "unchecked",
  name: id,
  reason: `may bring dependencies that are unknown: its POM ${cause}`,
  gap: "unread_dependencies",
  remedy,
})

const withoutVersion = ({ dependency, descriptor }: TreeNode, { effective }: ResolvedModule): UncheckedEntry => {
  const gap = { kind: "unchecked", name: nameOf(dependency), gap: "no_exact_version", ecosystem: "Maven" } as const
  const written = dependency.version?.text.slice(0, 100)
  const [missing] = effective.missing
  if (written !== undefined && isOpen(written)) {
    return descriptor !== undefined && Result.isFailure(descriptor)
      ? {
          ...gap,
          remedy: descriptor.failure.remedy,
          reason: `asks for ${written}, and its list of versions ${descriptor.failure.cause}`,
        }
      : { ...gap, reason: `has no release in ${written}`, remedy: "Ask for a version that exists." }
  }
  if (missing !== undefined)
    return { ...gap, reason: "has a version that only a missing parent or BOM can tell", remedy: missing.remedy }
  return written === undefined
    ? { ...gap, reason: "has no version", remedy: "Give it one, or list it under `dependencyManagement`." }
    : {
        ...gap,
        reason: `has the version ${written}, which no file sets`,
        remedy: "Set the property in the POM, in .mvn/maven.config or in MAVEN_ARGS.",
      }
}

/** What keeps the artifact's own dependencies, or its version, from being certain. */
const gapsOf = ({ dependency, version, descriptor, brokenRanges }: TreeNode): ReadonlyArray<UncheckedEntry> => {
  if (version === undefined || descriptor === undefined) return []
  const id = idOf({ ...dependency, version })
  const conflict: UncheckedEntry = {
    kind: "unchecked",
    name: id,
    reason: `is also asked for as ${brokenRanges.slice(0, 5).join(" and ")}, and no version meets every request`,
    gap: "no_exact_version",
    remedy: "Set its version under `dependencyManagement`: Maven refuses the build as it is.",
  }
  return [
    ...(brokenRanges.length > 0 ? [conflict] : []),
    ...(Result.isFailure(descriptor)
      ? [unread(id, descriptor.failure)]
      : descriptor.success.missing.map((missing) => unread(missing.id, missing))),
  ]
}

const gapsOfModule = ({ effective, missingModules }: ResolvedModule, path: string): ReadonlyArray<UncheckedEntry> => {
  // Such a POM only lends to modules, which report what it lacks.
  const onlyLends =
    effective.pom.packaging === "pom" && effective.dependencies.length === 0 && effective.modules.length > 0
  return [
    ...(onlyLends ? [] : effective.missing.map((missing) => unread(missing.id, missing))),
    ...missingModules.map(
      (name): UncheckedEntry => ({
        kind: "unchecked",
        name: posix.join(posix.dirname(path), name),
        reason: "is listed as a module, but its POM is not available",
        gap: "unread_dependencies",
        remedy: "Scan or upload every pom.xml of the project, each under its path.",
      }),
    ),
    ...effective.inactiveProfiles
      .filter(({ dependencies }) => dependencies.length > 0)
      .map(
        ({ id }): UncheckedEntry => ({
          kind: "unchecked",
          name: `profile ${id}`,
          reason: "declares dependencies, and is not active",
          gap: "inactive_profile",
        }),
      ),
  ]
}

/** One module as a graph, with a gap for all that is not known of it. */
export const moduleEntries = (module: ResolvedModule, { path, base, isScanned }: Scan): ReadonlyArray<Entry> => {
  const { effective, tree } = module
  const beside = (file: string): string => posix.relative(posix.resolve(base, path, ".."), posix.resolve(base, file))
  const at = (place: Place | undefined) => place && { file: beside(place.file), line: place.line }
  // Maven gives an artifact one scope in a module, whatever path leads to it.
  const forTests = new Set(tree.flatMap(({ key, scope }) => (scope === "test" ? [key] : [])))
  const toLink = ({ to, dependency }: TreeEdge): Link => ({
    id: to,
    range: dependency.version?.text,
    dev: forTests.has(to),
    ...at(dependency.place),
  })

  const entriesOf = (artifact: TreeNode): ReadonlyArray<Entry> => {
    const { key, dependency, version, descriptor, direct, scope } = artifact
    const name = nameOf(dependency)
    const { extension, classifier } = fileOf(dependency)
    const qualifiers = { ...(classifier && { classifier }), ...(extension !== "jar" && { type: extension }) }
    const node: GraphNode = {
      id: key,
      ...at(direct?.dependency.place ?? dependency.place ?? dependency.managedAt),
      dependencies: artifact.children.map(toLink),
      dev: forTests.has(key),
      ...(Object.keys(qualifiers).length > 0 && { qualifiers }),
    }
    const file = descriptor && Result.getOrUndefined(descriptor)?.file
    if (file !== undefined) {
      if (!isScanned(file)) return [{ kind: "local", name, version, node }]
      const project: Entry = { kind: "project", ecosystem: "Maven", name, version, manifest: beside(file), node }
      return direct === undefined ? [project] : [project, { kind: "local", name }]
    }
    if (!dependency.group || !dependency.artifact)
      return [{ kind: "unchecked", name, reason: "lacks a part of its name", gap: "unreadable_entry", node }]
    if (hasUnknownProperty(name))
      return [
        { kind: "unchecked", name, reason: "is named by a property that no file sets", gap: "unreadable_entry", node },
      ]
    if (version === undefined) return [{ ...withoutVersion(artifact, module), node }]
    const entry = release("Maven", name, version)
    return [
      entry.kind === "package" || entry.kind === "unchecked" ? { ...entry, node } : entry,
      ...(scope === "system" ? [notFromRegistry(name, "a jar on the builder's disk")] : []),
    ]
  }

  return [
    {
      kind: "project",
      ecosystem: "Maven",
      name: nameOf(effective),
      version: effective.version,
      node: { dependencies: tree.flatMap(({ direct }) => (direct === undefined ? [] : [toLink(direct)])) },
    },
    ...gapsOfModule(module, path),
    ...tree.flatMap((artifact) => [...entriesOf(artifact), ...gapsOf(artifact)]),
  ]
}
