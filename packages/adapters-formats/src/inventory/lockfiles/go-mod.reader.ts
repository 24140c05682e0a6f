import { goVersion } from "@glacis/domain/packages/versions/semver"
import { type Content, type Entry, type GraphNode, local, placed, type Reader, release, unreadable } from "../reader.ts"
import { SyntaxFault } from "../syntax-errors.ts"

interface Directive {
  readonly verb: string
  readonly words: ReadonlyArray<string>
  readonly line: number
  readonly isIndirect: boolean
}

const verbs = new Set([
  "module",
  "go",
  "toolchain",
  "require",
  "replace",
  "exclude",
  "retract",
  "tool",
  "godebug",
  "ignore",
])

const directivesOf = (text: string): ReadonlyArray<Directive> => {
  const directives: Array<Directive> = []
  let block: { readonly verb: string; readonly line: number } | undefined
  for (const [index, line] of text.split("\n").entries()) {
    const [first, ...rest] = line.replace(/\/\/.*/, "").match(/=>|[()]|[^\s()"`]+/g) ?? []
    if (first === undefined) continue
    const add = (verb: string, words: ReadonlyArray<string>) =>
      directives.push({ verb, words, line: index + 1, isIndirect: /\/\/\s*indirect(;|$)/.test(line) })
    if (first === ")") block = undefined
    else if (rest[0] === "(" && block !== undefined) break
    else if (block !== undefined) add(block.verb, [first, ...rest])
    else if (rest[0] !== "(") add(first, rest)
    else if (!rest.includes(")")) block = { verb: first, line: index + 1 }
    else if (rest.length > 2) add(first, rest.slice(1, -1))
  }
  if (block !== undefined) throw new SyntaxFault(block.line, `a ${block.verb} block is never closed`)
  return directives
}

const goModule = (path: string, version: string): Entry => release("Go", path, version.replace(/^v/, ""))

/** The `go` line is only the oldest Go that may build the module, so the version comes from `toolchain`. */
const standardLibrary = (toolchain: string | undefined): Entry => {
  const version = /^go(\d[^-]*)/.exec(toolchain ?? "")?.[1]
  if (version !== undefined) return goModule("stdlib", version)
  const reason = "has no version: go.mod has no toolchain line, and its go line is only a minimum"
  return {
    kind: "unchecked",
    name: "stdlib",
    reason,
    gap: "no_toolchain",
    remedy: "go mod edit -toolchain=$(go env GOVERSION)",
  }
}

/** From Go 1.17 on, go.mod lists every module that the build needs. Without a `go` line, Go assumes 1.16. */
const listsAllModules = (goLine = "1.16"): boolean => !/^1\.(\d|1[0-6])(?!\d)/.test(goLine)

const isLater = (a: string, b: string): boolean => goVersion.compare(goVersion.parse(a), goVersion.parse(b)) > 0

interface Pin {
  readonly version: string
  readonly line: number
}

/** Go builds with the highest version that anything requires. A hash of `/go.mod` alone means that no code is used. */
const modulesOfGoSum = (text: string): ReadonlyMap<string, Pin> => {
  const modules = new Map<string, Pin>()
  for (const [index, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue
    const [, path, version, onlyGoMod] = /^\s*(\S+)\s+(v\d[^\s/]{0,255})(\/go\.mod)?\s+h\d+:\S+$/.exec(line) ?? []
    if (path === undefined || version === undefined) throw new Error(`line ${index + 1} of its go.sum cannot be read`)
    const known = modules.get(path)
    if (!onlyGoMod && (known === undefined || isLater(version, known.version)))
      modules.set(path, { version, line: index + 1 })
  }
  return modules
}

const withoutGoSum: Entry = {
  kind: "unchecked",
  name: "indirect dependencies",
  reason: "are listed only in go.sum before Go 1.17, and that file is not available",
  gap: "unread_dependencies",
  remedy: "go mod tidy -go=1.17",
}

const read = ({ text, companion }: Content): ReadonlyArray<Entry> => {
  const directives = directivesOf(text)
  // An empty go.mod only keeps its folder out of the module above.
  if (directives.length === 0) return []
  const all = (verb: string) => directives.filter((directive) => directive.verb === verb)
  const [[module], requires, [toolchain]] = [all("module"), all("require"), all("toolchain")]
  if (module === undefined && requires.length === 0) throw new Error("it names no module")

  const replacements = new Map(
    all("replace").map(({ words, line }) => [
      words.slice(0, words.indexOf("=>")).join(" "),
      { by: words.slice(words.indexOf("=>") + 1), line },
    ]),
  )
  /** A replaced module's entry is the line that replaces it. */
  const replaced = (path: string, version: string, node: GraphNode): ReadonlyArray<Entry> => {
    const { by = [path, version], line } = replacements.get(`${path} ${version}`) ?? replacements.get(path) ?? {}
    const [newPath = path, newVersion] = by
    const entry = newVersion === undefined ? local(path) : goModule(newPath, newVersion)
    return placed(line === undefined ? node : { ...node, line, file: undefined }, entry)
  }
  const required = requires.flatMap(({ words: [path = "require", version, more], line }) =>
    version === undefined || more !== undefined
      ? unreadable(path)
      : replaced(path, version, { id: String(line), line, direct: false }),
  )
  const indirect = (): ReadonlyArray<Entry> => {
    const goSum = companion("go.sum")
    if (goSum === undefined) return required.some(({ kind }) => kind === "package") ? [withoutGoSum] : []
    const listed = new Set(requires.map(({ words }) => words[0]))
    return [...modulesOfGoSum(goSum)]
      .filter(([path]) => !listed.has(path))
      .flatMap(([path, { version, line }]) => replaced(path, version, { file: "go.sum", line, direct: false }))
  }
  const misspelt = directives
    .filter(({ verb, words }) => !verbs.has(verb) || (verb === "replace" && !words.slice(1, -1).includes("=>")))
    .map(({ verb, words }) => unreadable([verb, ...words].join(" "), "is no directive of a go.mod"))
  // The file does not say which modules only tests import.
  const dependencies = requires
    .filter(({ isIndirect }) => !isIndirect)
    .map(({ words: [name, range], line }) => ({ id: String(line), name, range, dev: null, line }))
  return [
    {
      kind: "project",
      ecosystem: "Go",
      name: module?.words[0] ?? "",
      node: { line: module?.line, dependencies: [...dependencies, { id: "stdlib" }] },
    },
    ...required,
    ...(required.length === 0 || listsAllModules(all("go")[0]?.words[0]) ? [] : indirect()),
    ...misspelt,
    ...placed(toolchain && { id: "stdlib", line: toolchain.line }, standardLibrary(toolchain?.words[0])),
  ]
}

export const goMod: Reader = {
  format: "go.mod",
  paths: /(^|\/)go\.mod$/i,
  entryMark: /^[ \t]*(?!(?:module|go|toolchain) )[^\s/)].*(?<!\()$/,
  mayBeEmpty: true,
  recognises: ({ text }) => /^module \S+/m.test(text) && /^(go \d|require\b)/m.test(text),
  read,
}
