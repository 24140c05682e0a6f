import { type Entry, local, type Reader, release, unchecked } from "./reader.ts"

type Directive = readonly [verb: string, ...words: ReadonlyArray<string>]

const directivesOf = (text: string): ReadonlyArray<Directive> => {
  const directives: Array<Directive> = []
  let block: string | undefined
  for (const line of text.split("\n")) {
    const [first, ...rest] = line.replace(/\/\/.*/, "").match(/=>|[()]|[^\s()"`]+/g) ?? []
    if (first === undefined) continue
    if (first === ")") block = undefined
    else if (block !== undefined) directives.push([block, first, ...rest])
    else if (rest[0] === "(") block = rest.includes(")") ? undefined : first
    else directives.push([first, ...rest])
  }
  if (block !== undefined) throw new Error(`a ${block} block is never closed`)
  return directives
}

const goModule = (path: string, version: string): Entry => release("Go", path, version.replace(/^v/, ""))

/** `go 1.21` names a series. Its last patch is assumed, so that only flaws which the series never fixed count. */
const standardLibrary = (directives: ReadonlyArray<Directive>): ReadonlyArray<Entry> => {
  const wordAfter = (verb: string): string | undefined => directives.find(([own]) => own === verb)?.[1]
  const version = /^go(\d[^-]*)/.exec(wordAfter("toolchain") ?? "")?.[1] ?? wordAfter("go")
  return version === undefined ? [] : [goModule("stdlib", version.replace(/^\d+\.\d+$/, "$&.99"))]
}

const read = ({ text }: { readonly text: string }): ReadonlyArray<Entry> => {
  const directives = directivesOf(text)
  if (!directives.some(([verb]) => verb === "module" || verb === "require")) throw new Error("it names no module")
  const replacements = new Map(
    directives
      .filter(([verb]) => verb === "replace")
      .map(([, ...words]) => [words.slice(0, words.indexOf("=>")).join(" "), words.slice(words.indexOf("=>") + 1)]),
  )
  const required = directives
    .filter(([verb]) => verb === "require")
    .map(([, path = "require", version]): Entry => {
      if (version === undefined) return unchecked(path, "the line cannot be read")
      const [newPath = path, newVersion] = replacements.get(`${path} ${version}`) ??
        replacements.get(path) ?? [path, version]
      return newVersion === undefined ? local(path) : goModule(newPath, newVersion)
    })
  return [...required, ...standardLibrary(directives)]
}

export const goMod: Reader = {
  format: "go.mod",
  paths: /(^|\/)go\.mod$/i,
  entryMark: /^[ \t]*(?!(?:module|go|toolchain) )[^\s/)].*(?<!\()$/,
  recognises: ({ text }) => /^module \S+/m.test(text) && /^(go \d|require\b)/m.test(text),
  read,
}
