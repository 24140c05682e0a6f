import { existsSync } from "node:fs"
import { posix } from "node:path"
import { rangeSyntaxes } from "@glacis/adapters-formats/inventory/fix/ranges"
import { go, goProxy, moduleProxies } from "@glacis/adapters-installers/fix/go"
import { goCatalogue, readGoRequirements } from "@glacis/adapters-upstream/inventory/fix/go-catalogue"
import { type Link, root } from "@glacis/domain/inventory/fix/tree"
import { Effect } from "effect"
import { registryFetcher } from "../catalogues.ts"
import { textOf } from "../project-files.ts"
import type { OpenTarget } from "../target.ts"
import { beside, missingProgram, typedIn } from "./locked-project.ts"

/** go.mod lists every module of the build, and nothing holds one back: a requirement is only a minimum. */
export const openGoModule: OpenTarget = (graph, { settings }) =>
  Effect.sync(() => {
    const { file, components } = graph
    const text = textOf(file)
    const required = new Map(readGoRequirements(text).map((need) => [need.name, need]))
    const replacements = new Set(Array.from(text.matchAll(/=>\s*"?([^\s"]+)/g), ([, name]) => name))
    const links = components.flatMap(({ kind, name, version }): ReadonlyArray<Link> => {
      if (kind !== "package" || version === undefined) return []
      // `go get` does not change a `replace`.
      if (replacements.has(name)) return [{ name, version, range: version }]
      const isDirect = required.get(name)?.optional === false
      return [
        isDirect
          ? { name, version, range: version, declared: { file, as: "dependency" } }
          : { name, version, range: `>=${version}` },
      ]
    })
    const isVendored = existsSync(beside(graph, "vendor/modules.txt"))
    return {
      project: { ecosystem: "Go", file, tree: new Map([[root, links]]), ranges: rangeSyntaxes.Go },
      scanned: [file],
      written: [beside(graph, "go.sum")],
      catalogue: goCatalogue(registryFetcher(settings, "Go", goProxy, moduleProxies(settings.environment))),
      editsFor: () => [],
      renewer: go,
      byHand: (change) => typedIn(posix.dirname(file), go.byHand(change)) + (isVendored ? " && go mod vendor" : ""),
      obstacle: isVendored ? "its modules are vendored" : missingProgram(go),
    }
  })
