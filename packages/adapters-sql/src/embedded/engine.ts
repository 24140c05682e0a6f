import { Worker } from "node:worker_threads"
import { type Lane, makeTurns } from "./turns.ts"
import { type Session, simpleQuery, statusAfter, writeFailed } from "./wire.ts"

/** PGlite in a worker thread. It is one PostgreSQL session, which clients take in turns, a transaction at a time. */
export interface Engine {
  readonly openSession: () => Session
  /** Waits for the open transaction, then shuts down cleanly. */
  readonly close: () => Promise<void>
}

interface Thread {
  readonly run: (request: Uint8Array) => Promise<Uint8Array>
  readonly stop: () => Promise<void>
  readonly isAlive: () => boolean
}

export interface EngineOptions {
  /** The built `engine-worker`. */
  readonly workerFile: URL
  readonly bufferMegabytes: number
}

const startThread = ({ workerFile, bufferMegabytes }: EngineOptions, directory: string): Thread => {
  const worker = new Worker(workerFile, { workerData: { directory, bufferMegabytes } })
  let pending: { resolve: (reply: Uint8Array) => void; reject: (error: Error) => void } | undefined
  let failure: Error | undefined
  worker.on("error", (error) => {
    failure = new Error(`the embedded database stopped: ${error?.message ?? error}`)
  })
  const exited = new Promise<void>((resolve) =>
    worker.once("exit", (code) => {
      const cause = code === writeFailed ? ": it could not write. Is the disk full?" : ""
      failure ??= new Error(`the embedded database stopped${cause}`)
      pending?.reject(failure)
      resolve()
    }),
  )
  worker.on("message", (reply: Uint8Array) => {
    // A fatal error leaves PGlite answering nothing for good. Ending the thread lets the next call reopen it.
    if (statusAfter(reply) === undefined) void worker.terminate()
    else pending?.resolve(reply)
  })
  return {
    run: (request) =>
      new Promise((resolve, reject) => {
        pending = { resolve, reject }
        if (failure !== undefined) return void exited.then(() => reject(failure))
        const copy = new Uint8Array(request)
        worker.postMessage(copy, [copy.buffer])
      }),
    stop: () => {
      worker.postMessage("close")
      return exited
    },
    isAlive: () => failure === undefined,
  }
}

export const startEngine = (options: EngineOptions, directory: string): Engine => {
  let thread = startThread(options, directory)
  let closed = false
  const takeTurn = makeTurns()

  const openSession = (): Session => {
    let release: (() => void) | undefined
    let latest: Promise<unknown> = Promise.resolve()
    const endTurn = (): void => {
      release?.()
      release = undefined
    }
    const run = async (request: Uint8Array, lane: Lane): Promise<Uint8Array | undefined> => {
      if (release === undefined) {
        release = await takeTurn(lane)
        if (closed) return void endTurn()
        if (!thread.isAlive()) thread = startThread(options, directory)
      }
      try {
        const reply = await thread.run(request)
        if (statusAfter(reply) === "I") endTurn()
        return reply
      } catch (error) {
        endTurn()
        throw error
      }
    }
    return {
      exchange: (request, lane) => {
        const reply = latest.then(() => run(request, lane))
        latest = reply
        return reply
      },
      close: () => {
        latest = latest.then(() => release && run(simpleQuery("ROLLBACK"), "call")).catch(endTurn)
      },
    }
  }

  const close = async (): Promise<void> => {
    const release = await takeTurn("background")
    closed = true
    await thread.stop()
    release()
  }
  return { openSession, close }
}
