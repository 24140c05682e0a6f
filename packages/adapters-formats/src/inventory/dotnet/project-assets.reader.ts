import { win32 } from "node:path"
import { Predicate } from "effect"
import { listAt, tableAt, textAt, textsAt } from "../manifests/document.ts"
import type { Entry, Reader } from "../reader.ts"
import { libraryEntries, linkTo, restoredProject } from "./restore-graph.ts"
import { librariesIn } from "./targets.ts"

/** These errors mean that the restore found no package or version for something that the project needs. */
const isUnresolved = (log: unknown): boolean =>
  textAt(log, "level") === "Error" && /^NU1(10[0-8]|301)$/.test(textAt(log, "code") ?? "")

const failedRestore = (log: unknown): Entry => ({
  kind: "unchecked",
  name: textAt(log, "libraryId") ?? "the restore",
  reason: `was not restored (${textAt(log, "code")})`,
  gap: "unread_dependencies",
  remedy: "Run `dotnet restore` until it succeeds.",
})

export const projectAssets: Reader = {
  format: "project.assets.json",
  paths: /(^|\/)project\.assets\.json$/i,
  recognises: ({ json }) => Predicate.hasProperty(json, "projectFileDependencyGroups") && "libraries" in json,
  read: (content) => {
    const { json } = content
    const links = tableAt(json, "projectFileDependencyGroups").flatMap(([target, group]) =>
      textsAt(group).map((asked) => linkTo(target, [asked.split(" ")[0] ?? "", / (.+)/.exec(asked)?.[1]])),
    )
    const projectPath = textAt(json, "project", "restore", "projectPath")
    return [
      restoredProject(content, projectPath && `../${win32.basename(projectPath)}`, links),
      ...librariesIn(content).flatMap(libraryEntries),
      ...listAt(json, "logs").filter(isUnresolved).map(failedRestore),
    ]
  },
}
