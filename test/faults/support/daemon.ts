import { spawn } from "node:child_process"
import { once } from "node:events"
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { connect } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { vi } from "vitest"
import { account } from "./postgres.ts"
import { freePort } from "./sockets.ts"

/** Runs a program on a free loopback port, in a folder of its own that holds the files which `filesFor` gives. */
export const startDaemon = async ([program, ...args], filesFor) => {
  const folder = mkdtempSync(join(tmpdir(), `glacis-${program}-`))
  chmodSync(folder, 0o777)
  const port = await freePort()
  for (const [name, text] of Object.entries(filesFor(port, folder))) writeFileSync(join(folder, name), text)
  const child = spawn(program, args, { ...account, cwd: folder, stdio: "ignore" })
  await once(child, "spawn")
  const ended = once(child, "exit")
  const knock = async () => {
    const socket = connect(port, "127.0.0.1")
    await once(socket, "connect")
    socket.destroy()
  }
  await vi.waitFor(knock, { timeout: 30_000 })
  const stop = async () => {
    child.kill("SIGTERM")
    await ended
    rmSync(folder, { recursive: true })
  }
  return { port, folder, stop }
}
