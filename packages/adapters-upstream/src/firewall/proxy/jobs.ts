import { createHash } from "node:crypto"
import { buffer } from "node:stream/consumers"
import { pipeline } from "node:stream/promises"
import { createGunzip, createGzip, gunzipSync } from "node:zlib"
import type { ProxiedPackage, Rendered, View } from "@glacis/domain/firewall/proxy/package-index"
import { LRUCache } from "lru-cache"
import { type Digest, DocumentTooLarge, type Page } from "./dialect.ts"
import { npmDialect } from "./npm.dialect.ts"
import { pypiDialect } from "./pypi.dialect.ts"

export const maxDocumentBytes = 256 * 2 ** 20

/** Parses in about 3 ms, which is less than handing it to another thread is worth. */
export const smallBytes = 256 * 1024

/** Compressed unless it is small, which makes it a hundredth of its parsed size. */
export interface Document extends ProxiedPackage {
  readonly url: string
  readonly bytes: Uint8Array
  readonly gzipped: boolean
}

/** Without a view, the job is to digest the document. */
export interface Job {
  readonly document: Document
  readonly view?: View
  readonly gzip?: boolean
}

/** A document whose text is longer than `upTo` is handed back. Without that limit it is read in pieces. */
export interface Order extends Job {
  readonly upTo?: number
}

export interface Product {
  readonly digest?: Digest | null
  readonly rendered?: Rendered
  readonly failure?: string
  readonly handedBack?: true
}

const dialects = { npm: npmDialect, PyPI: pypiDialect }

export async function* capped(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let size = 0
  for await (const chunk of chunks) {
    size += chunk.length
    if (size > maxDocumentBytes) throw new DocumentTooLarge(`is larger than ${maxDocumentBytes / 2 ** 20} MiB`)
    yield chunk
  }
}

export const gzipOf = (chunks: AsyncIterable<Buffer | string>, level: number): Promise<Buffer> =>
  pipeline(chunks, createGzip({ level }), buffer)

/** A document is rendered moments after it is digested, and a dialect need not parse the same page twice. */
const recentPages = new LRUCache<Document, Page>({
  max: 16,
  maxEntrySize: smallBytes,
  sizeCalculation: ({ content }) => String(content).length + 1,
})

/** Only inflating tells a text's length: the one that ends a gzip stream is the sender's word, and for its last member. */
const pageOf = ({ document, upTo }: Order): Page | undefined => {
  const { name, url, bytes, gzipped } = document
  if (gzipped && upTo === undefined)
    return { name, url, content: capped(createGunzip({ chunkSize: smallBytes }).end(bytes)) }
  try {
    const inflated = () => (gzipped ? gunzipSync(bytes, { maxOutputLength: upTo }) : bytes)
    const page = recentPages.get(document) ?? { name, url, content: new TextDecoder().decode(inflated()) }
    recentPages.set(document, page)
    return page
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

/** All the work that grows with a document, as one function of plain data, so that any thread can do it. */
export const perform = async (order: Order): Promise<Product> => {
  const { document, view, gzip } = order
  const dialect = dialects[document.ecosystem]
  try {
    const page = pageOf(order)
    if (page === undefined) return { handedBack: true }
    if (view === undefined) return { digest: await dialect.digest(page) }
    let isEmpty = true
    const pieces = async function* () {
      for await (const piece of dialect.render(page, view)) {
        isEmpty = false
        yield piece
      }
    }
    const bytes = await (gzip ? gzipOf(pieces(), 3) : written(pieces()))
    return isEmpty ? {} : { rendered: { bytes, etag: `"${createHash("sha1").update(bytes).digest("base64url")}"` } }
  } catch (error) {
    return { failure: error instanceof DocumentTooLarge ? error.message : "did not answer as a registry does" }
  }
}
