import { isLocalFolder, pypiName, pythonAddressEntries } from "./python-addresses.ts"
import { type Entry, local, notPinned, type Reader, release, unreadable, withoutSecrets } from "./reader.ts"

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

const byAddress = (name: string | undefined, address: string): ReadonlyArray<Entry> =>
  isLocalFolder(address) ? [local(name ?? address)] : pythonAddressEntries(name, address)

/** Markers and options, such as `--hash` and `-C`, follow the requirement. */
const withoutTail = (line: string): string => line.replace(/(;|\s--?[a-z]).*/i, "").trim()

const readRequirement = (line: string): ReadonlyArray<Entry> => {
  const parts = requirement.exec(withoutTail(line))?.groups
  if (parts?.name === undefined) return [unreadable(withoutSecrets(line))]
  const name = pypiName(parts.name)
  const specifiers = parts.rest?.replace(/[()]/g, "").trim() ?? ""
  if (specifiers.startsWith("@")) return byAddress(name, specifiers.slice(1).trim())
  const [pin] = specifiers.split(",").flatMap((specifier) => /^===?\s*([^\s*=]+)$/.exec(specifier.trim())?.[1] ?? [])
  return [pin === undefined ? notPinned("PyPI", name, specifiers) : release("PyPI", name, pin)]
}

const readLine = (line: string): ReadonlyArray<Entry> => {
  const included = /^(?:-[rc]\s*|--(?:requirement|constraint)[=\s]+)["']?([^"']+)/.exec(line)?.[1]
  if (included !== undefined) return [{ kind: "include", path: included }]
  const target = withoutTail(line.replace(/^(-e|--editable)[=\s]*/, ""))
  const isEditableFolder = /^(-e|--editable)/.test(line) && !target.includes(":")
  if (!isEditableFolder && !/^(\.|\/|file:|[a-z+]+:\/\/|git\+git@|[^\s@]+\.(whl|tar\.gz|zip)$)/i.test(target)) {
    return readRequirement(line.replace(/^(-e|--editable)[=\s]*/, ""))
  }
  const egg = /[#&]egg=([\w.-]+)/.exec(target)?.[1]
  return byAddress(egg && pypiName(egg), target)
}

const isUnreadable = (line: string): boolean =>
  readLine(line).some((entry) => entry.kind === "unchecked" && entry.gap === "unreadable_entry")

/** Also as conda and `pip list` write it, which cannot be read but is no prose. */
const namesAVersion = /^[\w.,[\]-]+(\s*[=<>~!]=?\s*[\d$]|\s+\d\S*$|\s*@\s*\S+:)|^(-[rce]\b|--\w|\w+\+\w+:)/

const isSentence = (line: string): boolean => line.split(/\s+/).length > 2 && isUnreadable(line)

export const requirements: Reader = {
  format: "requirements.txt",
  paths: /(^|\/)([^/]*(requirements|constraints)[^/]*|requirements\/[^/]+)\.txt$/i,
  entryMark: /^[ \t]*(?!--hash)[^\s#]/,
  mayBeEmpty: true,
  // The format has no marker, so most lines must fit, and one must be more than a bare word.
  recognises: ({ text }) => {
    const lines = logicalLines(text.slice(0, lengthToRecogniseBy))
    const readable = lines.filter((line) => !isUnreadable(line))
    return (
      readable.length * 2 >= lines.length && readable.some((line) => /^-[rc]|^[^=]*[\w\]]\s*[=<>~]=\s*\d/.test(line))
    )
  },
  // A word on a line of its own is a requirement to pip, and a heading to people.
  isForeign: ({ text }) => {
    const lines = logicalLines(text)
    const words = lines.filter((line) => !isUnreadable(line))
    const sentences = lines.filter(isSentence)
    return sentences.length > 0 && sentences.length >= words.length && !lines.some((line) => namesAVersion.test(line))
  },
  read: ({ text }) => {
    if (text.trimEnd().endsWith("\\")) throw new Error("the last line is continued, but nothing follows")
    const lines = logicalLines(text)
    if (lines.length > 0 && lines.every(isUnreadable)) throw new Error("no line is a requirement")
    return lines.flatMap(readLine)
  },
}
