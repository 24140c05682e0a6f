import { createHash } from "node:crypto"
import type { ListingView, ProxiedPackage, Rendered } from "@glacis/domain/firewall/proxy/package-index"
import { registryProtocols } from "../../packages/protocols.ts"
import { brotliOf, type Compression, decompressors, gzipOf } from "./compression.ts"
import { type Dialect, type Digest, DocumentTooLarge } from "./dialect.ts"
import { inBatches, type Page, rowsOf, toLines } from "./rows.ts"

export const maxDocumentBytes = 256 * 2 ** 20

/** Parses in about 3 ms, which is less than handing it to another thread is worth. */
export const smallBytes = 256 * 1024

/** A page as it was sent, or the rows made of it. Compressed, it is a hundredth of its parsed size. */
export interface Document extends ProxiedPackage {
  readonly url: string
  readonly bytes: Uint8Array
  readonly compression: Compression | undefined
}

/** Without a view, the job is to parse a page. With one, it is to join the rows that this gave. */
export interface Job {
  readonly document: Document
  readonly view?: ListingView
  readonly gzip?: boolean
}

/** A document whose text is longer than `upTo` is handed back. Without that limit it is read in pieces. */
export interface Order extends Job {
  readonly upTo?: number
}

export interface Product {
  readonly digest?: Digest | null
  readonly rows?: Document
  readonly rendered?: Rendered
  readonly failure?: string
  readonly handedBack?: true
}

export async function* capped(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let size = 0
  for await (const chunk of chunks) {
    size += chunk.length
    if (size > maxDocumentBytes) throw new DocumentTooLarge(`is larger than ${maxDocumentBytes / 2 ** 20} MiB`)
    yield chunk
  }
}

/** Inflates to learn the text's length. The length that ends a gzip stream can be forged, and covers only its last member. */
const pageOf = ({ document, upTo }: Order): Page | undefined => {
  const { name, url, bytes, compression } = document
  const decompressor = compression && decompressors[compression]
  if (decompressor && upTo === undefined)
    return { name, url, content: capped(decompressor.stream({ chunkSize: smallBytes }).end(bytes)) }
  try {
    const inflated = decompressor ? decompressor.whole(bytes, { maxOutputLength: upTo }) : bytes
    return { name, url, content: new TextDecoder().decode(inflated) }
  } catch (error) {
    if (error instanceof RangeError) return undefined
    throw error
  }
}

const written = async (pieces: AsyncIterable<string>): Promise<Buffer> => {
  const buffers: Array<Buffer> = []
  for await (const piece of pieces) buffers.push(Buffer.from(piece))
  return Buffer.concat(buffers)
}

const parse = async (dialect: Dialect, page: Page, document: Document): Promise<Product> => {
  let digest: Digest | null = null
  const rows = async function* () {
    digest = yield* dialect.read(page)
  }
  const lines = async function* () {
    for await (const some of rows()) yield toLines(some)
  }
  const bytes = await brotliOf(inBatches(lines()))
  return digest === null ? { digest } : { digest, rows: { ...document, bytes, compression: "brotli" } }
}

const render = async (dialect: Dialect, { name, content }: Page, view: ListingView, gzip = false): Promise<Product> => {
  let isEmpty = true
  const pieces = async function* () {
    for await (const piece of inBatches(dialect.render(name, rowsOf(content), view))) {
      isEmpty = false
      yield piece
    }
  }
  const bytes = await (gzip ? gzipOf(pieces(), 3) : written(pieces()))
  return isEmpty ? {} : { rendered: { bytes, etag: `"${createHash("sha1").update(bytes).digest("base64url")}"` } }
}

/** All the work that grows with a document, as one function of plain data, so that any thread can do it. */
export const perform = async (order: Order): Promise<Product> => {
  const { document, view, gzip } = order
  const { dialect } = registryProtocols[document.ecosystem]
  try {
    const page = pageOf(order)
    if (page === undefined) return { handedBack: true }
    return await (view === undefined ? parse(dialect, page, document) : render(dialect, page, view, gzip))
  } catch (error) {
    return { failure: error instanceof DocumentTooLarge ? error.message : "did not answer as a registry does" }
  }
}
