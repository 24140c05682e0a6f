import { createHash } from "node:crypto"
import { gunzipSync, gzipSync } from "node:zlib"
import type { ProxiedPackage, Rendered, View } from "@glacis/domain/firewall/proxy/package-index"
import { LRUCache } from "lru-cache"
import type { Digest, Page } from "./dialect.ts"
import { npmDialect } from "./npm.dialect.ts"
import { pypiDialect } from "./pypi.dialect.ts"

export const maxDocumentBytes = 256 * 2 ** 20

/** Parses in about 3 ms, which is less than handing it to another thread is worth. */
export const smallBytes = 256 * 1024

/** Kept as it came, which is a tenth of its parsed size or less. */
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

export interface Product {
  readonly digest?: Digest | null
  readonly rendered?: Rendered
  readonly failure?: string
}

const dialects = { npm: npmDialect, PyPI: pypiDialect }

const decode = ({ name, url, bytes, gzipped }: Document): Page => ({
  name,
  url,
  text: new TextDecoder().decode(gzipped ? gunzipSync(bytes, { maxOutputLength: maxDocumentBytes }) : bytes),
})

/** A document is rendered moments after it is digested, and a dialect need not parse the same page twice. */
const recentPages = new LRUCache<Document, Page>({
  max: 16,
  maxEntrySize: smallBytes,
  sizeCalculation: ({ text }) => text.length + 1,
  memoMethod: decode,
})

/** All the work that grows with a document, as one function of plain data, so that any thread can do it. */
export const perform = ({ document, view, gzip }: Job): Product => {
  const dialect = dialects[document.ecosystem]
  try {
    const page = recentPages.memo(document)
    if (view === undefined) return { digest: dialect.digest(page) }
    const text = dialect.render(page, view)
    if (text === undefined) return {}
    const bytes = gzip ? gzipSync(text, { level: 3 }) : Buffer.from(text)
    return { rendered: { bytes, etag: `"${createHash("sha1").update(bytes).digest("base64url")}"` } }
  } catch {
    return { failure: "did not answer as a registry does" }
  }
}
