import { connect, type Socket } from "node:net"
import type { Lane } from "./turns.ts"
import { message, messageSplitter, type Session, statusAfter } from "./wire.ts"

/** How a process that finds the data directory held talks to the holder. Frames borrow PostgreSQL's layout. */
const frame = { welcome: "W", data: "D", backgroundData: "B", leaving: "L" }

/** A guest that is suspended inside a transaction must not stall the server for good. */
const idleInTransactionMillis = 15_000

export const hostGuest = (socket: Socket, session: Session): void => {
  const relay = async (request: Uint8Array, lane: Lane): Promise<void> => {
    socket.setTimeout(0)
    const reply = await session.exchange(request, lane)
    if (reply === undefined) return
    socket.setTimeout(statusAfter(reply) === "I" ? 0 : idleInTransactionMillis)
    socket.write(message(frame.data, reply))
  }
  socket.on(
    "data",
    messageSplitter((type, whole) => {
      relay(whole.subarray(5), type === frame.backgroundData ? "background" : "call").catch(() => socket.destroy())
    }),
  )
  socket.on("timeout", () => socket.destroy())
  socket.on("error", () => socket.destroy())
  socket.on("close", session.close)
  socket.write(message(frame.welcome))
}

/** Tells a guest that whatever it still waits for was not run. */
export const dismissGuest = (socket: Socket): void => {
  socket.end(message(frame.leaving))
  socket.unref()
}

const welcomeWithinMillis = 30_000

/** Gives nothing when no process listens, or when the holder is just leaving. */
export const visitHolder = (socketPath: string): Promise<Session | undefined> =>
  new Promise((resolve, reject) => {
    const socket = connect(socketPath)
    let pending: { resolve: (reply: Uint8Array | undefined) => void; reject: (error: Error) => void } | undefined
    let gone = false
    const session: Session = {
      exchange: (request, lane) =>
        new Promise((resolveReply, rejectReply) => {
          if (gone) return resolveReply(undefined)
          pending = { resolve: resolveReply, reject: rejectReply }
          socket.write(message(lane === "background" ? frame.backgroundData : frame.data, request))
        }),
      close: () => socket.destroy(),
    }
    socket.setTimeout(welcomeWithinMillis, () =>
      socket.destroy(new Error("the process that holds the data directory does not answer; is it suspended?")),
    )
    socket.on(
      "data",
      messageSplitter((type, whole) => {
        socket.setTimeout(0)
        gone ||= type === frame.leaving
        if (type === frame.welcome) resolve(session)
        else pending?.resolve(gone ? undefined : whole.subarray(5))
      }),
    )
    socket.on("error", (error: NodeJS.ErrnoException) => {
      if (!["ENOENT", "ECONNREFUSED", "ECONNRESET", "EPIPE"].includes(error.code ?? "")) reject(error)
    })
    socket.on("close", () => {
      gone = true
      resolve(undefined)
      pending?.reject(new Error("the process that held the data directory ended"))
    })
  })
