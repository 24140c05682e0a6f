import { goVersion } from "@glacis/domain/packages/versions/semver"
import { type Content, type Entry, local, type Reader, release, unreadable } from "../reader.ts"
import { SyntaxFault } from "../syntax-errors.ts"

type Directive = readonly [verb: string, ...words: ReadonlyArray<string>]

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
    if (first === ")") block = undefined
    else if (rest[0] === "(" && block !== undefined) break
    else if (block !== undefined) directives.push([block.verb, first, ...rest])
    else if (rest[0] !== "(") directives.push([first, ...rest])
    else if (!rest.includes(")")) block = { verb: first, line: index + 1 }
    else if (rest.length > 2) directives.push([first, ...rest.slice(1, -1)])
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

/** Go builds with the highest version that anything requires. A hash of `/go.mod` alone means that no code is used. */
const modulesOfGoSum = (text: string): ReadonlyMap<string, string> => {
  const modules = new Map<string, string>()
  for (const [index, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue
    const [, path, version, onlyGoMod] = /^\s*(\S+)\s+(v\d[^\s/]{0,255})(\/go\.mod)?\s+h\d+:\S+$/.exec(line) ?? []
    if (path === undefined || version === undefined) throw new Error(`line ${index + 1} of its go.sum cannot be read`)
    const known = modules.get(path)
    if (!onlyGoMod && (known === undefined || isLater(version, known))) modules.set(path, version)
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
  const wordsOf = (verb: string) => directives.filter(([own]) => own === verb).map(([, ...words]) => words)
  if (wordsOf("module").length + wordsOf("require").length === 0) throw new Error("it names no module")

  const replacements = new Map(
    wordsOf("replace").map((words) => [
      words.slice(0, words.indexOf("=>")).join(" "),
      words.slice(words.indexOf("=>") + 1),
    ]),
  )
  const replaced = (path: string, version: string): Entry => {
    const [newPath = path, newVersion] = replacements.get(`${path} ${version}`) ??
      replacements.get(path) ?? [path, version]
    return newVersion === undefined ? local(path) : goModule(newPath, newVersion)
  }
  const required = wordsOf("require").map(([path = "require", version, more]) =>
    version === undefined || more !== undefined ? unreadable(path) : replaced(path, version),
  )
  const indirect = (): ReadonlyArray<Entry> => {
    const goSum = companion("go.sum")
    if (goSum === undefined) return required.some(({ kind }) => kind === "package") ? [withoutGoSum] : []
    const direct = new Set(wordsOf("require").map(([path]) => path))
    return [...modulesOfGoSum(goSum)]
      .filter(([path]) => !direct.has(path))
      .map(([path, version]) => replaced(path, version))
  }
  const misspelt = directives
    .filter(([verb, ...words]) => !verbs.has(verb) || (verb === "replace" && !words.slice(1, -1).includes("=>")))
    .map((words) => unreadable(words.join(" "), "is no directive of a go.mod"))
  return [
    ...required,
    ...(required.length === 0 || listsAllModules(wordsOf("go")[0]?.[0]) ? [] : indirect()),
    ...misspelt,
    standardLibrary(wordsOf("toolchain")[0]?.[0]),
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
