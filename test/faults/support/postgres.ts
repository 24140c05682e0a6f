import { execFile } from "node:child_process"
import { randomUUID } from "node:crypto"
import { chmodSync, mkdtempSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { promisify } from "node:util"
import { PgClient } from "@effect/sql-pg"
import { Effect, Redacted } from "effect"
import { scratchFolder } from "../../support/database.ts"
import { freePort } from "./sockets.ts"

/** PostgreSQL and PgBouncer refuse to run as root. */
export const account = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {}

export const program = (name) => join(process.env.GLACIS_TEST_POSTGRES_BIN ?? "", name)

export const query = (url, text) =>
  PgClient.PgClient.use((sql) => sql.unsafe(text)).pipe(
    Effect.provide(PgClient.layer({ url: Redacted.make(url) })),
    Effect.runPromise,
  )

/** A server of the test's own, from the programs in `GLACIS_TEST_POSTGRES_BIN` or else on the path. */
export const startPostgres = async (parent = tmpdir()) => {
  const folder = mkdtempSync(join(parent, "glacis-postgres-"))
  chmodSync(folder, 0o777)
  const run = (name, ...args) =>
    promisify(execFile)(program(name), ["-D", "data", ...args], {
      ...account,
      cwd: folder,
    })
  const port = await freePort()
  const options = `-p ${port} -k ${folder} -c listen_addresses=127.0.0.1 -c shared_buffers=16MB`
  const start = () => run("pg_ctl", "start", "-w", "-l", "log", "-o", options)
  const halt = (mode) => run("pg_ctl", "stop", "-w", "-m", mode)
  await run("initdb", "-U", "glacis", "-A", "trust", "-E", "UTF8", "--no-sync")
  await start()
  const urlOf = (name) => `postgres://glacis@127.0.0.1:${port}/${name}`

  return {
    port,
    folder,
    start,
    halt,
    /**
     * No client's process and no new one can write, until it is started anew. The background processes are spared:
     * if one of them failed first, the server would crash without telling any client why.
     */
    fillDisk: async () => {
      const [postmaster] = readFileSync(join(folder, "data/postmaster.pid"), "utf8").split("\n")
      const limitFiles = (pid) => promisify(execFile)("prlimit", ["--pid", String(pid), "--fsize=0:"], account)
      const clients = "SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend'"
      const children = await query(urlOf("postgres"), clients)
      await limitFiles(postmaster)
      // Some have ended since.
      await Promise.allSettled(children.map(({ pid }) => limitFiles(pid)))
    },
    /** The settings for a new, empty database. */
    database: async () => {
      const name = `glacis_${randomUUID().replaceAll("-", "")}`
      await query(urlOf("postgres"), `CREATE DATABASE ${name}`)
      const own = { GLACIS_DATABASE_URL: urlOf(name), GLACIS_DATA_DIR: scratchFolder() }
      return { ...own, GLACIS_OFFLINE: "true", GLACIS_SECRET: "a secret for tests" }
    },
    stop: () => halt("immediate").finally(() => rmSync(folder, { recursive: true })),
  }
}
