import { entriesOf, maybe, maybeMap } from "@glacis/domain/kernel/lenient"
import { Schema } from "effect"
import { jsonPositions } from "../positions/json-positions.ts"
import { lineAt } from "../positions/position.ts"
import type { Content } from "../reader.ts"
import type { Library } from "./restore-graph.ts"

const Targets = Schema.Struct({
  targets: Schema.Record(
    Schema.String,
    Schema.Record(Schema.String, Schema.Struct({ dependencies: maybeMap(Schema.String) })),
  ),
  libraries: Schema.Record(Schema.String, Schema.Struct({ type: Schema.String, sha512: maybe(Schema.String) })),
})

/** Files of the framework or the project, whose versions are those of assemblies and not of packages. */
const assemblyTypes = new Set(["reference", "referenceassembly", "assembly"])

/** The libraries of `project.assets.json` or `*.deps.json`, which list them alike, each as `Name/version`. */
export const librariesIn = ({ json, text }: Content): ReadonlyArray<Library> => {
  const { targets, libraries } = Schema.decodeUnknownSync(Targets)(json)
  const [details, positions] = [new Map(Object.entries(libraries)), jsonPositions(text)]
  const listed = Object.entries(targets).flatMap(([target, keys]) =>
    Object.entries(keys).map(([key, { dependencies }]) => ({ target, key, dependencies })),
  )
  const inTargets = new Set(listed.map(({ key }) => key))
  const others = [...details.keys()].flatMap((key) =>
    inTargets.has(key) ? [] : { target: "", key, dependencies: null },
  )
  return [...listed, ...others].flatMap(({ target, key, dependencies }) => {
    const { type = "package", sha512 } = details.get(key) ?? {}
    const [name = "", version] = key.split("/")
    if (assemblyTypes.has(type)) return []
    return {
      target,
      // A self-contained application brings the runtime, which NuGet publishes under the rest of this name.
      name: name.replace(/^runtimepack\./, ""),
      version,
      isProject: type === "project",
      line: lineAt(positions, "targets", target, key) ?? lineAt(positions, "libraries", key),
      hash: sha512?.replace(/^sha512-/, ""),
      dependencies: entriesOf(dependencies).map(
        ([asked, range]) => [asked.replace(/^runtimepack\./, ""), range] as const,
      ),
    }
  })
}
