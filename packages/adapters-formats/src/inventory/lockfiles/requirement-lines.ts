import { pypiName } from "@glacis/domain/packages/download-address"
import { isLocalFolder, pythonAddressEntries } from "../python-addresses.ts"
import { type Entry, local, notPinned, release, unreadable, withoutSecrets } from "../reader.ts"

/** Options that say where and how to fetch, and name no package. */
const fetchOption =
  /^(-[if]|--(index-url|extra-index-url|find-links|no-\w+|only-binary|prefer-binary|pre|trusted-host|use-feature|require-hashes))/

const requirement = /^(?<name>[a-z\d][\w.-]*)\s*(?:\[[^\]]*\]\s*)?(?<rest>(?:[<>=!~@(].*)?)$/i

const joinedLines = (text: string): ReadonlyArray<string> =>
  text
    .split("\n")
    .map((line) => line.replace(/(^|\s)#.*/, "").trimEnd())
    .join("\n")
    .replaceAll("\\\n", " ")
    .split("\n")
    .map((line) => line.trim())

export const logicalLines = (text: string): ReadonlyArray<string> =>
  joinedLines(text).filter((line) => line !== "" && !fetchOption.test(line))

/** The last `--index-url` is the main index. */
export const indexOptionsIn = (text: string) => {
  const options = joinedLines(text)
    .filter((line) => fetchOption.test(line))
    .flatMap((line) => [...line.matchAll(/(?:^|\s)(?:-i\s*|--(extra-)?index-url[=\s]+)["']?([^\s"']+)/g)])
  return {
    main: options.findLast(([, isExtra]) => !isExtra)?.[2],
    extra: options.flatMap(([, isExtra, url]) => (isExtra && url ? [url] : [])),
  }
}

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

export const readLine = (line: string): ReadonlyArray<Entry> => {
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

/** The names that a file pins for every environment. A pin with a marker leaves the others open. */
export const namesPinnedIn = (text: string): ReadonlyArray<string> =>
  logicalLines(text)
    .filter((line) => !line.includes(";"))
    .flatMap(readLine)
    .flatMap((entry) => (entry.kind === "package" ? [entry.name] : []))
