import { existsSync } from "node:fs"
import { artifactOf, mavenCatalogue, mavenTree } from "@glacis/adapters-formats/inventory/fix/maven-tree"
import { withManagedVersion, withPomVersion } from "@glacis/adapters-formats/inventory/fix/pom-edits"
import { rangeSyntaxes } from "@glacis/adapters-formats/inventory/fix/ranges"
import { loadOwnPoms, type OwnPom } from "@glacis/adapters-formats/inventory/maven/own-poms"
import { nameOf } from "@glacis/adapters-formats/inventory/maven/repository"
import { resolveModules } from "@glacis/adapters-formats/inventory/maven/resolve-modules"
import type { Change } from "@glacis/domain/inventory/fix/changes"
import type { Environment } from "@glacis/domain/kernel/environment"
import { Effect, Result } from "effect"
import { CommandFailed } from "../../../command-failed.ts"
import { absolute } from "../../finder/exclusions.ts"
import { usersMaven } from "../../maven/users-maven.ts"
import { readBytes } from "../../read-files.ts"
import type { Edit, OpenTarget } from "../target.ts"

/** The topmost of the project's own POMs that a module inherits from. */
const topOf = (own: OwnPom): string => {
  const lineage = new Set([own])
  for (const { parent } of lineage) if (parent !== undefined) lineage.add(parent)
  return ([...lineage].at(-1) ?? own).path
}

const resolveAll = Effect.fnUntraced(
  function* (paths: ReadonlyArray<string>, environment: Environment) {
    const files = {
      files: yield* Effect.forEach(paths, (path) => Effect.map(readBytes(path), (bytes) => ({ path, bytes }))),
      open: (path: string) => (existsSync(path) ? readBytes(path) : Effect.undefined),
      isExcluded: (path: string) => !paths.includes(path),
      base: absolute("."),
    }
    const tops = new Map((yield* loadOwnPoms(files)).all.map((own) => [own.path, topOf(own)]))
    return (yield* resolveModules(files, yield* usersMaven(environment))).flatMap(({ path, module }) =>
      Result.isSuccess(module) ? [{ path, top: tops.get(path) ?? path, module: module.success }] : [],
    )
  },
  Effect.mapError(({ detail }) => new CommandFailed({ detail })),
)

/** Maven has no lockfile, so the edits are all there is to do. `paths` are the POMs of the scan, which are resolved once. */
export const mavenOpener = Effect.fnUntraced(function* (paths: ReadonlyArray<string>, environment: Environment) {
  const resolved = yield* Effect.cached(resolveAll(paths, environment))
  const open: OpenTarget = Effect.fnUntraced(function* ({ file }) {
    const all = yield* resolved
    const own = all.find(({ path }) => path === file)
    if (own === undefined) return yield* new CommandFailed({ detail: `${file} can no longer be resolved` })
    const { top } = own
    const family = all.filter((each) => each.top === top)
    const modules = family.map(({ module }) => module)
    const kindsOf = (name: string) => {
      const used = modules
        .flatMap(({ tree }) => tree.map(({ dependency }) => dependency))
        .filter((each) => nameOf(each) === name)
      const kinds = new Map(used.map((each) => [`${each.type} ${each.classifier}`, each]))
      return kinds.size > 0 ? [...kinds.values()] : [{ ...artifactOf(name), type: "jar", classifier: "" }]
    }
    const editsFor = ({ file, name, to, edges }: Change): ReadonlyArray<Edit> => [
      ...edges.flatMap(({ range: from, declared }) =>
        declared && !declared.isNew
          ? [
              {
                file,
                apply: (text: string) =>
                  withPomVersion(text, { ...artifactOf(name), property: declared.property, from, to }),
              },
            ]
          : [],
      ),
      ...(edges.some(({ declared }) => declared?.isNew) ? kindsOf(name) : []).map((kind) => ({
        file,
        apply: (text: string) => withManagedVersion(text, kind, to),
      })),
    ]
    const overrides = { file: top, rangeFor: (version: string) => version }
    return {
      project: { ecosystem: "Maven", file: top, tree: mavenTree(modules, top), ranges: rangeSyntaxes.Maven, overrides },
      scanned: family.map(({ path }) => path),
      written: [],
      catalogue: mavenCatalogue(own.module),
      editsFor,
      byHand: ({ file, name, to, kind }) =>
        `set ${name} to ${to}${kind === "upgrade" ? "" : " under dependencyManagement"} in ${file}`,
    }
  })
  return open
})
