import { Predicate } from "effect"
import { listAt, tableAt, textAt, valueAt } from "../manifests/document.ts"
import { jsonPositions } from "../positions/json-positions.ts"
import { lineAt } from "../positions/position.ts"
import type { Content, GraphNode } from "../reader.ts"
import { declarationsIn, npmProject, packageJsonIn } from "./npm-project.ts"
import { splitSpecifier } from "./npm-specifier.ts"

const deepestNesting = 64

/** A key is the path of names that a package is installed under, as in `a/@scope/b`. Gives its prefixes, longest first. */
const scopesOf = (key: string): ReadonlyArray<string> => {
  const names = key.match(/(?:@[^/]+\/)?[^/]+/g)?.slice(0, deepestNesting) ?? []
  return [...names.map((_, count) => `${names.slice(0, names.length - count).join("/")}/`), ""]
}

/** The projects of a bun.lock, and the node of each key of its `packages`. */
export const bunGraph = (document: unknown, content: Content) => {
  const positions = jsonPositions(content.text)
  const packages = valueAt(document, "packages")
  /** A workspace goes by its source, and any other package by its key. */
  const ids = new Map<string, string>()
  const workspaces = new Set<string>()
  for (const [key] of tableAt(packages)) {
    const source = splitSpecifier(textAt(listAt(packages, key)[0]) ?? "")[1]
    if (source.startsWith("workspace:")) workspaces.add(key)
    ids.set(key, workspaces.has(key) ? source : key)
  }
  const resolverFrom = (key: string) => {
    const scopes = scopesOf(key)
    return ({ name }: { readonly name: string }): ReadonlyArray<string> => {
      for (const scope of scopes) {
        const id = ids.get(scope + name)
        if (id !== undefined) return [id]
      }
      return []
    }
  }

  const projects = tableAt(document, "workspaces").map(([folder, workspace]) =>
    npmProject(packageJsonIn(content, folder), {
      id: `workspace:${folder}`,
      name: textAt(workspace, "name"),
      version: textAt(workspace, "version"),
      line: lineAt(positions, "workspaces", folder),
      declarations: declarationsIn(workspace),
      idsOf: resolverFrom(folder === "" ? "" : (textAt(workspace, "name") ?? "")),
    }),
  )

  const nodeOf = (key: string): GraphNode | undefined => {
    if (workspaces.has(key)) return undefined
    const [fields, idsOf] = [listAt(packages, key), resolverFrom(key)]
    const integrity = textAt(fields[3])
    return {
      id: key,
      line: lineAt(positions, "packages", key),
      digests: integrity ? [integrity] : undefined,
      dependencies: declarationsIn(fields.find(Predicate.isObject)).flatMap(({ name, range, dev }) =>
        idsOf({ name }).map((id) => ({ id, name, range, dev })),
      ),
    }
  }

  return { projects, nodeOf }
}
