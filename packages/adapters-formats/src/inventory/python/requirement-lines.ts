import { pypiName } from "@glacis/domain/packages/download-address"
import { type Entry, local, notPinned, release, unreadable, withoutSecrets } from "../reader.ts"
import { isLocalFolder, pythonAddressEntries } from "./python-addresses.ts"

/** Options that say where and how to fetch, and name no package. */
const fetchOption =
  /^(-[if]|--(index-url|extra-index-url|find-links|no-\w+|only-binary|prefer-binary|pre|trusted-host|use-feature|require-hashes))/

const requirement = /^(?<name>[a-z\d][\w.-]*)\s*(?:\[[^\]]*\]\s*)?(?<rest>(?:[<>=!~@(].*)?)$/i

/** A line with those that continue it. */
export interface Statement {
  readonly text: string
  readonly line: number
  /** Those on it, and the indented ones below it, each without its `#`. */
  readonly comments: ReadonlyArray<string>
}

const statementsIn = (text: string): ReadonlyArray<Statement> => {
  const found: Array<{ readonly parts: Array<string>; readonly line: number; readonly comments: Array<string> }> = []
  let isContinued = false
  for (const [index, written] of text.split("\n").entries()) {
    const mark = written.search(/(?<=^|\s)#/)
    const code = (mark < 0 ? written : written.slice(0, mark)).trimEnd()
    if (!isContinued && code !== "") found.push({ parts: [], line: index + 1, comments: [] })
    isContinued = code.endsWith("\\")
    if (code !== "") found.at(-1)?.parts.push(isContinued ? code.slice(0, -1) : code)
    if (mark > 0) found.at(-1)?.comments.push(written.slice(mark + 1))
  }
  return found.map(({ parts, line, comments }) => ({ text: parts.join(" ").trim(), line, comments }))
}

export const requirementStatements = (text: string): ReadonlyArray<Statement> =>
  statementsIn(text).filter((statement) => statement.text !== "" && !fetchOption.test(statement.text))

export const logicalLines = (text: string): ReadonlyArray<string> =>
  requirementStatements(text).map((statement) => statement.text)

/** The last `--index-url` is the main index. */
export const indexOptionsIn = (text: string) => {
  const options = statementsIn(text)
    .map((statement) => statement.text)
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
