import { entriesOf, maybe, maybeMap } from "@glacis/domain/kernel/lenient"
import { Predicate, Schema } from "effect"
import { jsonPositions } from "../positions/json-positions.ts"
import { lineAt } from "../positions/position.ts"
import type { Reader } from "../reader.ts"
import { projectFilePaths } from "./project-file.ts"
import { libraryEntries, linkTo, restoredProject } from "./restore-graph.ts"

const Package = Schema.Struct({
  type: maybe(Schema.String),
  requested: maybe(Schema.String),
  resolved: maybe(Schema.String),
  contentHash: maybe(Schema.String),
  dependencies: maybeMap(Schema.String),
})

const Lockfile = Schema.Struct({
  version: Schema.Int,
  dependencies: Schema.Record(Schema.String, Schema.Record(Schema.String, Package)),
})

export const nugetLock: Reader = {
  format: "packages.lock.json",
  paths: /(^|\/)packages(\.[^/]+)?\.lock\.json$/i,
  recognises: ({ json }) =>
    Predicate.hasProperty(json, "version") && Predicate.isNumber(json.version) && "dependencies" in json,
  read: (content) => {
    const positions = jsonPositions(content.text)
    const locked = Object.entries(Schema.decodeUnknownSync(Lockfile)(content.json).dependencies).flatMap(
      ([target, packages]) => Object.entries(packages).map(([name, entry]) => ({ ...entry, target, name })),
    )
    const links = locked.flatMap(({ target, name, type, requested }) =>
      type === "Direct" ? linkTo(target, [name, requested ?? undefined]) : [],
    )
    const projectFile = content.filesBelow().find((path) => !path.includes("/") && projectFilePaths.test(path))
    return [
      restoredProject(content, projectFile, links),
      ...locked.flatMap(({ target, name, type, resolved, contentHash, dependencies }) =>
        libraryEntries({
          target,
          name,
          version: resolved ?? undefined,
          isProject: type === "Project",
          line: lineAt(positions, "dependencies", target, name),
          hash: contentHash ?? undefined,
          dependencies: entriesOf(dependencies),
        }),
      ),
    ]
  },
}
