// Reads the bundled declarations as a host's compiler does: from each entry, through the chunks that entries share.
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { parseSync } from "rolldown/utils"

const referringKeys = new Set(["typeName", "exprName", "superClass", "expression"])

const leftmostName = (node) => node.name ?? leftmostName(node.left ?? node.object)

const namesUsedIn = (node) =>
  Object.entries(node).flatMap(([key, child]) => {
    if (typeof child !== "object" || child === null) return []
    const isName = referringKeys.has(key) && /Identifier|QualifiedName|MemberExpression/.test(child.type)
    return isName ? [leftmostName(child)] : namesUsedIn(child)
  })

const withoutComments = (source, { start, end }, comments) => {
  const inside = comments.filter((comment) => comment.start >= start && comment.end <= end)
  const pieces = [start, ...inside.map((comment) => comment.end)].map((from, index) =>
    source.slice(from, inside[index]?.start ?? end),
  )
  return pieces.join("").replace(/\n\s*\n/g, "\n")
}

const readFile = (path) => {
  const source = readFileSync(path, "utf8")
  const { program, comments } = parseSync(path, source)
  const file = { declared: new Map(), imported: new Map(), exported: new Map(), typeOnly: new Set() }
  for (const statement of program.body) {
    for (const { type, local, imported, exported, exportKind } of statement.specifiers ?? []) {
      if (exportKind === "type") file.typeOnly.add(exported.name)
      if (type === "ExportSpecifier") file.exported.set(exported.name, local.name)
      else if (statement.source.value.startsWith("./")) {
        file.imported.set(local.name, [statement.source.value.slice(2, -".js".length), imported.name])
      }
    }
    const node = statement.declaration ?? statement
    const name = (node.declarations?.[0] ?? node).id?.name
    if (name === undefined) continue
    if (node !== statement) file.exported.set(name, name)
    const before = comments.findLast(({ end }) => end <= statement.start)
    const isDocumented = before?.value.startsWith("*") && source.slice(before.end, statement.start).trim() === ""
    const part = { isDocumented, text: withoutComments(source, node, comments), uses: namesUsedIn(node) }
    // A schema and its type share a name.
    file.declared.set(name, { name, file, parts: [...(file.declared.get(name)?.parts ?? []), part] })
  }
  return file
}

/** Each entry's exports by name. `usedBy` gives the declarations that one mentions. */
export const readDeclarations = (packageFolder) => {
  const folder = join(packageFolder, "dist/types")
  const files = new Map(
    readdirSync(folder).map((name) => [name.slice(0, -".d.ts".length), readFile(join(folder, name))]),
  )
  const lookUp = (file, name) => {
    if (!file.imported.has(name)) return file.declared.get(name)
    const [from, exportedAs] = file.imported.get(name)
    return lookUp(files.get(from), files.get(from).exported.get(exportedAs))
  }
  const exportsOf = (file) => new Map([...file.exported].map(([name, local]) => [name, lookUp(file, local)]))
  const { exports } = JSON.parse(readFileSync(join(packageFolder, "package.json"), "utf8"))
  const names = Object.keys(exports).flatMap((path) => (exports[path].types ? [path.slice(2)] : []))
  return {
    entries: new Map(names.map((name) => [`glacis/${name}`, exportsOf(files.get(name))])),
    isTypeOnly: (entry, name) => files.get(entry.slice("glacis/".length)).typeOnly.has(name),
    usedBy: ({ file, parts }) => parts.flatMap(({ uses }) => uses.flatMap((name) => lookUp(file, name) ?? [])),
  }
}
