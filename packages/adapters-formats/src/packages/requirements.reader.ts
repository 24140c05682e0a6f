import { normaliseName } from "@glacis/domain/packages/ecosystem"
import { type Entry, local, notFromRegistry, type Reader, release, unchecked } from "./reader.ts"

const cannotBeRead = "the line cannot be read"

/** Options that say where and how to fetch, and name no package. */
const fetchOption =
  /^(-[if]|--(index-url|extra-index-url|find-links|no-\w+|only-binary|prefer-binary|pre|trusted-host|use-feature|require-hashes))/

const requirement = /^(?<name>[a-z\d][\w.-]*)\s*(?:\[[^\]]*\]\s*)?(?<rest>(?:[<>=!~@(].*)?)$/i

const lengthToRecogniseBy = 32 * 1024

const logicalLines = (text: string): ReadonlyArray<string> =>
  text
    .split("\n")
    .map((line) => line.replace(/(^|\s)#.*/, "").trimEnd())
    .join("\n")
    .replaceAll("\\\n", " ")
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !fetchOption.test(line))

const readRequirement = (line: string): Entry => {
  const parts = requirement.exec(line.replace(/(;|\s--(hash|config-settings|global-option)).*/, "").trim())?.groups
  if (parts?.name === undefined) return unchecked(line.slice(0, 200), cannotBeRead)
  const name = normaliseName("PyPI", parts.name)
  const specifiers = parts.rest?.replace(/[()]/g, "").trim() ?? ""
  if (specifiers.startsWith("@")) return notFromRegistry(name, specifiers.slice(1).trim())
  const [pin] = specifiers.split(",").flatMap((specifier) => /^===?\s*([^\s*=]+)$/.exec(specifier.trim())?.[1] ?? [])
  return pin === undefined
    ? unchecked(name, `is not pinned to one version${specifiers && ` (${specifiers.slice(0, 100)})`}`)
    : release("PyPI", name, pin)
}

const readLine = (line: string): Entry => {
  const included = /^(?:-[rc]\s*|--(?:requirement|constraint)[=\s]+)["']?([^"']+)/.exec(line)?.[1]
  if (included !== undefined) return { kind: "include", path: included }
  const target = line.replace(/^(-e|--editable)[=\s]*/, "")
  if (/^(\.|\/|file:)/.test(target) || (target !== line && !target.includes(":"))) return local(target)
  if (/^[a-z+]+:\/\//i.test(target)) return notFromRegistry(/#egg=([\w.-]+)/.exec(target)?.[1] ?? "a URL", target)
  return readRequirement(line)
}

const isUnreadable = (entry: Entry): boolean => entry.kind === "unchecked" && entry.reason === cannotBeRead

export const requirements: Reader = {
  format: "requirements.txt",
  paths: /(^|\/)([^/]*(requirements|constraints)[^/]*|requirements\/[^/]+)\.txt$/i,
  entryMark: /^[ \t]*(?!--hash)[^\s#]/,
  // The format has no marker, so most lines must fit, and one must be more than a bare word.
  recognises: ({ text }) => {
    const lines = logicalLines(text.slice(0, lengthToRecogniseBy))
    const readable = lines.filter((line) => !isUnreadable(readLine(line)))
    return (
      readable.length * 2 >= lines.length && readable.some((line) => /^-[rc]|^[^=]*[\w\]]\s*[=<>~]=\s*\d/.test(line))
    )
  },
  read: ({ text }) => {
    if (text.trimEnd().endsWith("\\")) throw new Error("the last line is continued, but nothing follows")
    if (text.trim() === "") return [unchecked("the file", "is empty")]
    const entries = logicalLines(text).map(readLine)
    if (entries.length > 0 && entries.every(isUnreadable)) throw new Error("no line is a requirement")
    return entries
  },
}
