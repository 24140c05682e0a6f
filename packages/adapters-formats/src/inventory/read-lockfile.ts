import { posix } from "node:path"
import { maxLockfileBytes } from "@glacis/domain/inventory/file-limit"
import type { DependencyGraph } from "@glacis/domain/inventory/graph/graph"
import { decodeText } from "@glacis/domain/kernel/decode-text"
import { Data, Effect, Iterable, Result } from "effect"
import {
  type Cause,
  describeCause,
  excessOf,
  hasMoreEntries,
  maxLockfileEntries,
  opensAsJson,
} from "./lockfile-limits.ts"
import type { Content, Entry, ListedEntry, Listing, Neighbours, Reader } from "./reader.ts"
import { jsonReaders, readers } from "./readers.ts"
import { checkJsonSyntax, messageOf } from "./syntax-errors.ts"
import { toGraph } from "./to-graph.ts"

/** A file written by hand may lack an entry or two; a file that lost its end lacks many. */
const danglingWhenCutShort = 3

/** A file whose packages cannot be read. `detail` says why. */
export class UnreadableFile extends Data.TaggedError("UnreadableFile")<{
  readonly detail: string
  readonly hasTooManyEntries?: boolean
  /**
   * "foreign": it has at most a lockfile's name, and declares nothing. "unsupported": it lists packages in a form that
   * no reader knows. Otherwise it is broken.
   */
  readonly kind?: "foreign" | "unsupported" | "broken"
}> {}

export interface Lockfile {
  readonly format: string
  readonly text: string
  readonly entries: ReadonlyArray<ListedEntry>
  readonly graph: DependencyGraph
}

export const tooLarge = (path: string): UnreadableFile =>
  new UnreadableFile({ detail: `${path} is larger than the limit of ${maxLockfileBytes / 2 ** 20} MiB` })

/** Whether a reader takes files of this name. The content is not looked at. */
export const looksLikeLockfile = (path: string): boolean => readers.some(({ paths }) => paths.test(path))

const recognisingReader = (path: string, content: Content): Reader | undefined =>
  readers.find((reader) => reader.paths.test(path) && reader.recognises(content)) ??
  readers.find((reader) => reader.recognises(content))

/** Looking from each line's end is quick, and a file that a tool wrote has nothing to mend. */
const hasPlainLineEnds = (text: string): boolean =>
  !text.includes("\r") && !/\n(?<=[^\S\n]\n)/.test(text) && !/[^\S\n]/.test(text.slice(-1))

/** The look-behind keeps a long run of blanks from being searched once for each of them. */
const withPlainLineEnds = (text: string): string =>
  hasPlainLineEnds(text) ? text : text.replace(/\r\n?/g, "\n").replace(/(?<![^\S\n])[^\S\n]+(?=\n|$)/g, "")

const refusal = (path: string, cause: Cause, kind: UnreadableFile["kind"] = "broken") =>
  new UnreadableFile({ detail: `${path} ${describeCause(cause)}`, hasTooManyEntries: typeof cause !== "string", kind })

/** Gives a file's text, unless it is plainly past a limit. Quick, whatever the file holds. */
export const screenLockfile = (
  path: string,
  bytes: Uint8Array,
  mostEntries: number,
): Result.Result<string, UnreadableFile> => {
  if (bytes.length > maxLockfileBytes) return Result.fail(tooLarge(path))
  const text = decodeText(bytes)
  const cause = text.includes("\0")
    ? "is not text in UTF-8, or in UTF-16 with a byte order mark"
    : excessOf(
        text,
        mostEntries,
        readers.find(({ paths }) => paths.test(path)),
      )
  return cause === undefined ? Result.succeed(text) : Result.fail(refusal(path, cause))
}

/** Package URLs, or the marks of the SBOM standards and of the scanners' own formats. */
const listsPackages =
  /"pkg:[a-z]+\/|spdx\.org\/rdf|cyclonedx\.org\/schema|"(specVersion|SPDXID|artifacts|ArtifactName)"/

const jsonFault = (text: string): string => {
  const checked = Result.try(() => checkJsonSyntax(text, { disallowComments: true }))
  return Result.isFailure(checked) ? messageOf(checked.failure) : "it is no object"
}

/** The reader for a file, or why there is none. */
const identify = (
  path: string,
  content: Content,
  fallback: Reader | undefined,
): Result.Result<Reader, readonly [cause: string, kind?: UnreadableFile["kind"]]> => {
  const { text, json } = content
  const recognising = recognisingReader(path, content)
  const reader = recognising ?? readers.find(({ paths }) => paths.test(path)) ?? fallback
  const isEmpty = text.trim() === ""
  const isMarked = recognising !== undefined
  if (json === undefined && !isEmpty && (reader === undefined ? opensAsJson(text) : jsonReaders.includes(reader))) {
    return Result.fail([`is cut short or is not valid JSON: ${jsonFault(text)}`])
  }
  if (reader === undefined || (!isMarked && reader !== fallback && reader.isForeign?.(content))) {
    if (listsPackages.test(text))
      return Result.fail(["lists packages, but is not a lockfile or SBOM that Glacis reads", "unsupported"])
    return Result.fail([isEmpty ? "is empty" : "is not a lockfile or SBOM that Glacis reads", "foreign"])
  }
  if (isEmpty) return reader.mayBeEmpty ? Result.succeed(reader) : Result.fail(["is empty"])
  return reader.needsMarker && !isMarked ? Result.fail([`is no ${reader.format}`]) : Result.succeed(reader)
}

/** A file whose format is known. */
interface Opened {
  readonly reader: Reader
  readonly content: Content
}

const noNeighbours: Neighbours = { companion: () => undefined, filesBelow: () => [] }

/** Goes by content first, then by name. */
const openLockfile = (
  path: string,
  bytes: Uint8Array,
  fallback: Reader | undefined,
  mostEntries: number,
  neighbours: Neighbours,
): Result.Result<Opened, UnreadableFile> => {
  const refuse = (cause: Cause, kind?: UnreadableFile["kind"]) => Result.fail(refusal(path, cause, kind))
  const screened = screenLockfile(path, bytes, mostEntries)
  if (Result.isFailure(screened)) return Result.fail(screened.failure)
  const text = withPlainLineEnds(screened.success)
  if (/^<{7} /m.test(text) && /^>{7} /m.test(text)) return refuse("has an unresolved merge conflict")

  const content: Content = {
    text,
    json: opensAsJson(text) ? Result.getOrUndefined(Result.try((): unknown => JSON.parse(text))) : undefined,
    ...neighbours,
  }
  const identified = identify(path, content, fallback)
  if (Result.isFailure(identified)) return refuse(...identified.failure)
  const reader = identified.success
  return hasMoreEntries(text, mostEntries, reader) ? refuse({ mostEntries }) : Result.succeed({ reader, content })
}

const isListed = (entry: Entry): entry is ListedEntry => entry.kind !== "project"

export const toLockfile = (path: string, { format, text, entries }: Listing): Lockfile => ({
  format,
  text,
  entries: entries.filter(isListed),
  graph: toGraph(path, format, entries),
})

const readEntries = (
  path: string,
  { reader, content }: Opened,
  mostEntries: number,
): Result.Result<Lockfile, UnreadableFile> => {
  const refuse = (cause: Cause) => Result.fail(refusal(path, cause))
  const { text } = content
  // The listed entries and the projects may each be as many as the limit.
  const all = Result.try(() => [...Iterable.take(reader.read(content), 2 * mostEntries + 1)])
  if (Result.isFailure(all)) return refuse(`is cut short or is no valid ${reader.format}: ${messageOf(all.failure)}`)
  const entries = all.success.filter(isListed)
  if (Math.max(entries.length, all.success.length - entries.length) > mostEntries) return refuse({ mostEntries })
  const gaps = entries.filter((entry) => entry.kind === "dangling")
  if (gaps.length >= danglingWhenCutShort || (gaps.length > 0 && !text.endsWith("\n"))) {
    const otherCause =
      reader.format === "yarn.lock" ? ". If those are workspaces, add every package.json of the project" : ""
    return refuse(
      `is cut short: it has no entry for ${gaps.length} of the dependencies it names, such as ${gaps[0]?.name}${otherCause}`,
    )
  }
  return Result.succeed(toLockfile(path, { format: reader.format, text, entries: all.success }))
}

/** `fallback` is for a file that another includes. */
export const readLockfile = (
  path: string,
  bytes: Uint8Array,
  fallback?: Reader,
  mostEntries = maxLockfileEntries,
  neighbours = noNeighbours,
): Result.Result<Lockfile, UnreadableFile> =>
  Result.flatMap(openLockfile(path, bytes, fallback, mostEntries, neighbours), (opened) =>
    readEntries(path, opened, mostEntries),
  )

/** The paths of the files in and below a folder that may declare dependencies, relative to it. */
export type ListFiles = (folder: string) => Effect.Effect<ReadonlyArray<string>, UnreadableFile>

/** Reads a file, with those near it that tell more. `open` gives nothing for a file that is out of reach. */
export const readLockfileWithCompanions = Effect.fnUntraced(function* (
  path: string,
  bytes: Uint8Array,
  open: (path: string) => Effect.Effect<Uint8Array | undefined, UnreadableFile>,
  list: ListFiles,
  fallback?: Reader,
  mostEntries = maxLockfileEntries,
) {
  const folder = posix.dirname(path)
  const texts = new Map<string, string | undefined>()
  let listing: ReadonlyArray<string> | undefined
  const asked = { names: new Set<string>(), listing: false }
  const neighbours: Neighbours = {
    companion: (name) => {
      if (!texts.has(name)) asked.names.add(name)
      return texts.get(name)
    },
    filesBelow: () => {
      asked.listing = listing === undefined
      return listing ?? []
    },
  }
  const textOf = Effect.fnUntraced(function* (name: string) {
    const companionPath = posix.join(folder, name)
    const companion = yield* open(companionPath)
    const text = companion && (yield* Effect.fromResult(screenLockfile(companionPath, companion, maxLockfileEntries)))
    return text && withPlainLineEnds(text)
  })
  /** Whether anything that was asked for has come. */
  const fetchAsked = Effect.fnUntraced(function* (fetch: typeof textOf) {
    let hasNews = asked.listing
    if (asked.listing) listing = yield* list(folder)
    for (const name of asked.names) {
      texts.set(name, yield* fetch(name))
      hasNews ||= texts.get(name) !== undefined
    }
    asked.names.clear()
    asked.listing = false
    return hasNews
  })

  const opened = yield* Effect.fromResult(openLockfile(path, bytes, fallback, mostEntries, neighbours))
  // A manifest that cannot be read is reported by itself, and must not hide the lockfile's packages.
  do {
    const names = Result.getOrElse(
      Result.try(() => opened.reader.companions?.(opened.content) ?? []),
      () => [],
    )
    for (const name of names) neighbours.companion(name)
  } while (yield* fetchAsked((name) => Effect.orElseSucceed(textOf(name), () => undefined)))
  for (;;) {
    const read = readEntries(path, opened, mostEntries)
    if (!(yield* fetchAsked(textOf))) return yield* Effect.fromResult(read)
  }
})
