import { dirname, resolve } from "node:path"
import { cargo, crateRegistries, cratesIo } from "@glacis/adapters-installers/fix/cargo"
import { cratesCatalogue } from "@glacis/adapters-upstream/inventory/fix/crates-catalogue"
import { Effect } from "effect"
import { registryFetcher } from "../catalogues.ts"
import { textOf } from "../project-files.ts"
import type { OpenTarget } from "../target.ts"
import { lockedProject } from "./locked-project.ts"

export const openCargo: OpenTarget = Effect.fnUntraced(function* (graph, { settings }) {
  const homeOf = crateRegistries(settings.environment, dirname(resolve(graph.file)), textOf(graph.file))
  return {
    ...lockedProject(graph, { ecosystem: "crates.io", renewer: cargo, rootFiles: ["Cargo.toml"] }),
    catalogue: yield* cratesCatalogue(registryFetcher(settings, "crates.io", cratesIo, homeOf)),
  }
})
