import { escapeUTF8 } from "entities"
import { Parser } from "htmlparser2"

type Hashes = Readonly<Record<string, string>>

/** A file as the JSON form of the simple index describes it (PEP 691, 700 and 714). */
export interface SimpleFile {
  readonly filename: string
  readonly url: string
  readonly hashes: Hashes
  readonly "requires-python"?: string | null | undefined
  readonly "core-metadata"?: boolean | Hashes | null | undefined
  readonly yanked?: boolean | string | null | undefined
  readonly size?: number | null | undefined
  readonly "upload-time"?: string | null | undefined
}

const readHash = (text: string | undefined): Hashes | undefined => {
  const [, algorithm, digest] = /^(\w+)=(\w+)$/.exec(text ?? "") ?? []
  return algorithm === undefined || digest === undefined ? undefined : { [algorithm]: digest }
}

const toFile = (attributes: Readonly<Record<string, string>>): SimpleFile => {
  const [url = "", fragment] = (attributes.href ?? "").split("#")
  const metadata = attributes["data-core-metadata"] ?? attributes["data-dist-info-metadata"]
  const yanked = attributes["data-yanked"]
  return {
    // Installers go by the link, whatever its text says.
    filename: decodeURIComponent(url.replace(/\?.*/, "").replace(/.*\//, "")),
    url,
    hashes: readHash(fragment) ?? {},
    "requires-python": attributes["data-requires-python"],
    "core-metadata": metadata === undefined ? undefined : (readHash(metadata) ?? true),
    yanked: yanked === undefined ? undefined : yanked || true,
    "upload-time": attributes["data-upload-time"],
  }
}

export const readSimpleHtml = (html: string): ReadonlyArray<SimpleFile> => {
  const files: Array<SimpleFile> = []
  new Parser({ onopentag: (tag, attributes) => tag === "a" && files.push(toFile(attributes)) }).end(html)
  return files
}

const writeHash = (hashes: Hashes): string | undefined =>
  (hashes.sha256 === undefined ? Object.entries(hashes)[0] : ["sha256", hashes.sha256])?.join("=")

/** Without tabs and line breaks, so that the text fits in a row. */
const escaped = (text: string): string => escapeUTF8(text).replace(/[\t\n]/g, (space) => `&#${space.charCodeAt(0)};`)

const attribute = (name: string, value: unknown): string =>
  typeof value === "string" ? ` ${name}="${escaped(value)}"` : ""

export const yankedAttribute = (yanked: SimpleFile["yanked"]): string =>
  attribute("data-yanked", yanked === true ? "" : yanked)

/** What follows the address in a file's link and is the same for every client, up to where `data-yanked` goes. */
export const afterAddress = (file: SimpleFile): string => {
  const [hash, announced] = [writeHash(file.hashes), file["core-metadata"]]
  const metadata = announced && (announced === true ? "true" : (writeHash(announced) ?? "true"))
  const attributes = Object.entries({
    "data-requires-python": file["requires-python"],
    "data-core-metadata": metadata,
    "data-dist-info-metadata": metadata,
    "data-upload-time": file["upload-time"],
  }).map(([name, value]) => attribute(name, value))
  return `${hash ? `#${escaped(hash)}` : ""}"${attributes.join("")}`
}

/** `rest` is made of `afterAddress` and `yankedAttribute`. */
export const writeAnchor = (filename: string, url: string, rest: string): string =>
  `<a href="${escaped(url)}${rest}>${escaped(filename)}</a><br>`

export const writeSimpleHtml = (name: string, anchors: ReadonlyArray<string>): string =>
  [
    "<!DOCTYPE html>",
    `<html><head><meta name="pypi:repository-version" content="1.0"><title>${escapeUTF8(name)}</title></head><body>`,
    ...anchors,
    "</body></html>",
  ].join("\n")
