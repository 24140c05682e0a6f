import { Predicate } from "effect"
import type { Reader } from "../reader.ts"
import { libraryEntries } from "./restore-graph.ts"
import { librariesIn } from "./targets.ts"

/** What a published .NET application loads. */
export const depsJson: Reader = {
  format: "deps.json",
  // A copy in a build's output folders only repeats what the project declares, and is skipped.
  paths: /^(?!(.*\/)?(bin\/(Debug|Release)|obj)\/).*\.deps\.json$/i,
  recognises: ({ json }) => Predicate.hasProperty(json, "runtimeTarget") && "libraries" in json,
  isForeign: ({ json }) => json !== undefined,
  read: (content) => librariesIn(content).flatMap(libraryEntries),
}
