/** The small part of PostgreSQL's wire protocol that is needed to relay it to the embedded engine. */

import type { Lane } from "./turns.ts"

export const message = (type: string, body: Uint8Array = new Uint8Array()): Buffer => {
  const header = Buffer.alloc(5, type)
  header.writeUInt32BE(body.length + 4, 1)
  return Buffer.concat([header, body])
}

export const simpleQuery = (sql: string): Buffer => message("Q", Buffer.from(`${sql}\0`))

/** The transaction status of a reply that ends with ReadyForQuery: "I" when no transaction is open. */
export const statusAfter = (reply: Uint8Array): string | undefined => {
  const tail = Buffer.from(reply.subarray(-6))
  return tail.length === 6 && tail.toString("latin1", 0, 5) === "Z\0\0\0\x05" ? tail.toString("latin1", 5) : undefined
}

/** Makes a function that takes chunks of a byte stream and calls back with each whole message. */
export const messageSplitter = (onMessage: (type: string, whole: Buffer) => void): ((chunk: Buffer) => void) => {
  let chunks: Array<Buffer> = []
  let [buffered, needed] = [0, 5]
  return (chunk) => {
    chunks.push(chunk)
    buffered += chunk.length
    if (buffered < needed) return
    let rest = chunks.length === 1 ? chunk : Buffer.concat(chunks)
    for (;;) {
      needed = rest.length < 5 ? 5 : rest.readUInt32BE(1) + 1
      if (rest.length < needed) break
      onMessage(rest.toString("latin1", 0, 1), rest.subarray(0, Math.max(needed, 5)))
      rest = rest.subarray(Math.max(needed, 5))
    }
    chunks = rest.length === 0 ? [] : [rest]
    buffered = rest.length
  }
}

/** One client's connection to the engine. Between transactions it has no state, so it can move to another holder. */
export interface Session {
  /** Takes messages up to a Sync or a Query. Gives nothing when the holder has left and ran none of them. */
  readonly exchange: (request: Uint8Array, lane: Lane) => Promise<Uint8Array | undefined>
  /** Rolls back what is open. */
  readonly close: () => void
}

/** The exit code of an engine's thread that could not write. */
export const writeFailed = 74
