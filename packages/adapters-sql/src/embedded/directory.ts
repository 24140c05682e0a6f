import { once } from "node:events"
import { chmod, mkdir, mkdtemp, rm, symlink } from "node:fs/promises"
import { createServer, type Socket } from "node:net"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { lock } from "proper-lockfile"
import { type Engine, type EngineOptions, startEngine } from "./engine.ts"
import { dismissGuest, hostGuest, visitHolder } from "./guests.ts"
import type { Session } from "./wire.ts"

/**
 * One process at a time holds a data directory: it runs the engine and listens on a socket inside the directory. That
 * socket is the lock. The kernel frees it when the holder dies and keeps it while the holder is suspended, which a
 * timestamp could not do.
 */
export interface DataDirectory {
  /** Connects through the process that holds the directory, or becomes the holder if there is none. */
  readonly openSession: () => Promise<Session>
  readonly close: () => Promise<void>
}

const socketName = "holder.sock"

/** A socket's path holds about 100 bytes, so a deep directory is reached through a link. */
const shortPathTo = async (directory: string): Promise<{ readonly path: string; readonly temporary?: string }> => {
  if (Buffer.byteLength(join(directory, socketName)) < 100) return { path: directory }
  const temporary = await mkdtemp(join(tmpdir(), "glacis-"))
  await symlink(directory, join(temporary, "data"))
  return { path: join(temporary, "data"), temporary }
}

const hold = async (socketPath: string, start: () => Engine): Promise<Engine> => {
  await rm(socketPath, { force: true })
  const server = createServer()
  await once(server.listen(socketPath), "listening")
  const engine = start()
  const guests = new Set<Socket>()
  server.on("connection", (socket) => {
    guests.add(socket.once("close", () => guests.delete(socket)))
    hostGuest(socket, engine.openSession())
  })
  return {
    openSession: engine.openSession,
    close: async () => {
      await engine.close()
      server.close()
      guests.forEach(dismissGuest)
    },
  }
}

export const openDataDirectory = async (path: string, options: EngineOptions): Promise<DataDirectory> => {
  const directory = resolve(path)
  await mkdir(directory, { recursive: true, mode: 0o700 })
  await chmod(directory, 0o700)
  const short = await shortPathTo(directory)
  const socketPath = join(short.path, socketName)
  let held: Engine | undefined

  const takeOver = async (): Promise<Session> => {
    // Two processes can find the same dead socket; this brief lock lets only one of them replace it.
    const unlock = await lock(directory, {
      lockfilePath: join(directory, "takeover.lock"),
      retries: { retries: 300, factor: 1, minTimeout: 50 },
    })
    try {
      const visit = await visitHolder(socketPath)
      if (visit !== undefined) return visit
      held = await hold(socketPath, () => startEngine(options, join(directory, "db")))
      return held.openSession()
    } finally {
      await unlock()
    }
  }

  return {
    openSession: async () => held?.openSession() ?? (await visitHolder(socketPath)) ?? takeOver(),
    close: async () => {
      await held?.close()
      if (short.temporary !== undefined) await rm(short.temporary, { recursive: true })
    },
  }
}
