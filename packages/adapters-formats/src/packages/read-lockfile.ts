import { Data, Iterable, Result } from "effect"
import { decode } from "whatwg-encoding"
import {
  excessOf,
  hasMoreEntries,
  maxLockfileBytes,
  maxLockfileEntries,
  opensAsJson,
  tooManyEntries,
} from "./lockfile-limits.ts"
import type { Content, Entry, Reader } from "./reader.ts"
import { jsonReaders, readers } from "./readers.ts"
import { requirements } from "./requirements.reader.ts"

/** A file written by hand may lack an entry or two; a file that lost its end lacks many. */
const danglingWhenCutShort = 3

export class UnreadableFile extends Data.TaggedError("UnreadableFile")<{
  readonly detail: string
  readonly hasTooManyEntries?: boolean
}> {}

export interface Lockfile {
  readonly format: string
  readonly text: string
  readonly entries: ReadonlyArray<Entry>
}

export const tooLarge = (path: string): UnreadableFile =>
  new UnreadableFile({ detail: `${path} is larger than the limit of ${maxLockfileBytes / 2 ** 20} MiB` })

export const looksLikeLockfile = (path: string): boolean => readers.some(({ paths }) => paths.test(path))

const messageOf = (error: unknown): string =>
  (error instanceof Error ? error.message : String(error))
    .split("\n")
    .slice(0, 2)
    .join(" ")
    .replace(/\s+/g, " ")
    .slice(0, 200)

const chooseReader = (path: string, content: Content, fallback: Reader | undefined): Reader | undefined =>
  readers.find((reader) => reader.paths.test(path) && reader.recognises(content)) ??
  readers.find((reader) => reader.recognises(content)) ??
  readers.find(({ paths }) => paths.test(path)) ??
  fallback

/** The look-behind keeps a long run of blanks from being searched once for each of them. */
const withPlainLineEnds = (text: string): string =>
  text.replace(/\r\n?/g, "\n").replace(/(?<![^\S\n])[^\S\n]+(?=\n|$)/g, "")

const refusal = (path: string, cause: string, mostEntries: number): UnreadableFile =>
  new UnreadableFile({ detail: `${path} ${cause}`, hasTooManyEntries: cause === tooManyEntries(mostEntries) })

/** Gives a file's text, unless it is plainly past a limit. Quick, whatever the file holds. */
export const screenLockfile = (
  path: string,
  bytes: Uint8Array,
  mostEntries: number,
): Result.Result<string, UnreadableFile> => {
  if (bytes.length > maxLockfileBytes) return Result.fail(tooLarge(path))
  const text = decode(bytes, "UTF-8")
  const cause = text.includes("\0")
    ? "is not text in UTF-8, or in UTF-16 with a byte order mark"
    : excessOf(
        text,
        mostEntries,
        readers.find(({ paths }) => paths.test(path)),
      )
  return cause === undefined ? Result.succeed(text) : Result.fail(refusal(path, cause, mostEntries))
}

/** Goes by content first, then by name. `fallback` is for a file that another includes. */
export const readLockfile = (
  path: string,
  bytes: Uint8Array,
  fallback?: Reader,
  mostEntries = maxLockfileEntries,
): Result.Result<Lockfile, UnreadableFile> => {
  const refuse = (cause: string) => Result.fail(refusal(path, cause, mostEntries))
  const screened = screenLockfile(path, bytes, mostEntries)
  if (Result.isFailure(screened)) return Result.fail(screened.failure)
  const text = withPlainLineEnds(screened.success)
  if (/^<{7} /m.test(text) && /^>{7} /m.test(text)) return refuse("has an unresolved merge conflict")

  const json = opensAsJson(text) ? Result.try((): unknown => JSON.parse(text)) : Result.fail("it does not start with {")
  const content = { text, json: Result.getOrUndefined(json) }
  const reader = chooseReader(path, content, fallback)
  // Projects do keep an empty requirements file; any other empty file is a failed export.
  if (text.trim() === "" && reader !== requirements) return refuse("is empty")
  if (Result.isFailure(json) && (reader === undefined ? opensAsJson(text) : jsonReaders.includes(reader))) {
    return refuse(`is cut short or is not valid JSON: ${messageOf(json.failure)}`)
  }
  if (reader === undefined) return refuse("is not a lockfile or SBOM that Glacis reads")
  if (reader.needsMarker && !reader.recognises(content)) return refuse(`is no ${reader.format}`)

  if (hasMoreEntries(text, mostEntries, reader)) return refuse(tooManyEntries(mostEntries))

  const entries = Result.try(() => [...Iterable.take(reader.read(content), mostEntries + 1)])
  if (Result.isFailure(entries))
    return refuse(`is cut short or is no valid ${reader.format}: ${messageOf(entries.failure)}`)
  if (entries.success.length > mostEntries) return refuse(tooManyEntries(mostEntries))
  const gaps = entries.success.filter((entry) => entry.kind === "dangling")
  if (gaps.length >= danglingWhenCutShort || (gaps.length > 0 && !text.endsWith("\n"))) {
    return refuse(
      `is cut short: it has no entry for ${gaps.length} of the dependencies it names, such as ${gaps[0]?.name}`,
    )
  }
  return Result.succeed({ format: reader.format, text, entries: entries.success })
}
