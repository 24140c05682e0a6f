import { Duplex } from "node:stream"
import type { Lane } from "./turns.ts"
import { message, messageSplitter, type Session, statusAfter } from "./wire.ts"

const cancelRequestCode = 80877102

const greeting = Buffer.concat([
  message("R", new Uint8Array(4)),
  message("K", new Uint8Array(8)),
  message("Z", Buffer.from("I")),
])

/** Looks like a socket to a PostgreSQL server, so that both engines share one driver. */
export const bridgeTo = (openSession: () => Promise<Session>, lane: Lane): Duplex => {
  let session: Session | undefined
  let inTransaction = false
  let greeted = false
  let cycle: Array<Buffer> = []
  let queue = Promise.resolve()

  const exchange = async (request: Uint8Array): Promise<void> => {
    while (!bridge.destroyed) {
      session ??= await openSession()
      const reply = await session.exchange(request, lane)
      if (reply !== undefined) {
        inTransaction = statusAfter(reply) !== "I"
        return void bridge.push(reply)
      }
      if (inTransaction) throw new Error("the process that held the data directory ended")
      session.close()
      session = undefined
    }
  }

  const split = messageSplitter((type, whole) => {
    if (type === "X") return void bridge.push(null)
    cycle.push(whole)
    if (type !== "S" && type !== "Q") return
    const request = Buffer.concat(cycle)
    cycle = []
    queue = queue.then(() => exchange(request)).catch((error: Error) => void bridge.destroy(error))
  })

  const bridge: Duplex = new Duplex({
    allowHalfOpen: false,
    read: () => undefined,
    write: (chunk: Buffer, _encoding, done) => {
      if (greeted) split(chunk)
      // The engine cannot be interrupted, so a cancel request is dropped.
      else if (chunk.readUInt32BE(4) === cancelRequestCode) bridge.destroy()
      else bridge.push(greeting)
      greeted = true
      done()
    },
    final: (done) => {
      bridge.destroy()
      done()
    },
    destroy: (error, done) => {
      void queue.then(() => session?.close())
      done(error)
    },
  })
  return bridge
}
