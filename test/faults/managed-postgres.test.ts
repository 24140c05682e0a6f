import { execFile } from "node:child_process"
import { appendFileSync, chownSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { clientLayer } from "@glacis/adapters-sql/database/client"
import { Effect, Redacted } from "effect"
import { SqlClient } from "effect/sql"
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest"
import { glacis } from "../support/cli.ts"
import { scratchFolder } from "../support/database.ts"
import { makeAuthority, openssl } from "./support/certificates.ts"
import { startDaemon } from "./support/daemon.ts"
import { account, program, query, startPostgres } from "./support/postgres.ts"
import { serveForTest } from "./support/server.ts"
import { prepare, workload } from "./support/workload.ts"

let postgres
let files

beforeAll(async () => {
  postgres = await startPostgres()
  const [authority, other] = ["company", "other"].map((name) => makeAuthority(postgres.folder, name))
  const [server, client] = [authority.issue("localhost"), authority.issue("with_cert")]
  files = {
    CA: authority.cert,
    OTHER: other.cert,
    CERT: client.cert,
    KEY: client.key,
    LOCKED: join(postgres.folder, "locked.key"),
    NONE: authority.listRevoked(join(postgres.folder, "none.crl")),
    FOLDER: scratchFolder(),
    BUNDLE: join(postgres.folder, "bundle.crl"),
    EMPTY: scratchFolder(),
  }
  files.REVOKED = authority.listRevoked(join(files.FOLDER, "revoked.crl"), server.cert)
  openssl("rehash", files.FOLDER)
  const othersList = other.listRevoked(join(postgres.folder, "other.crl"))
  writeFileSync(files.BUNDLE, Buffer.concat([othersList, files.NONE].map((path) => readFileSync(path))))
  openssl("pkey", "-in", client.key, "-aes256", "-passout", "pass:sesame", "-out", files.LOCKED)
  if (account.uid) chownSync(server.key, account.uid, account.gid)
  for (const role of ["tls_only", "clear_only", "with_cert"]) {
    await query(`postgres://glacis@127.0.0.1:${postgres.port}/postgres`, `CREATE ROLE ${role} LOGIN PASSWORD 'word'`)
  }
  const settings = `ssl = on\nssl_cert_file = '${server.cert}'\nssl_key_file = '${server.key}'\nssl_ca_file = '${files.CA}'`
  appendFileSync(join(postgres.folder, "data/postgresql.conf"), settings)
  const admitted = [
    "local all all trust",
    "host all glacis all trust",
    "hostssl all tls_only all scram-sha-256",
    "hostnossl all clear_only all scram-sha-256",
    "hostssl all with_cert all cert",
  ]
  writeFileSync(join(postgres.folder, "data/pg_hba.conf"), admitted.join("\n"))
  await postgres.halt("fast").then(postgres.start)
})
afterAll(() => postgres.stop())
afterEach(() => vi.unstubAllEnvs())

const asGlacis = (url, use) =>
  Effect.runPromise(Effect.provide(SqlClient.SqlClient.use(use), clientLayer({ url: Redacted.make(url) })))

describe("a URL", () => {
  const howConnected =
    "SELECT CASE WHEN ssl THEN 'TLS' ELSE 'clear' END AS way FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
  const filled = (text) => text.replace(/(?<==)[A-Z]+\b/g, (name) => files[name])
  const urlOf = (user, host, parameters) =>
    `postgres://${user}:word@${host}:${postgres.port}/postgres?${filled(parameters)}`

  const outcomes = async (url, variables = {}) => {
    for (const [name, value] of Object.entries({ HOME: scratchFolder(), ...variables })) vi.stubEnv(name, value)
    const tries = [
      promisify(execFile)(program("psql"), ["-XAtwc", howConnected, url]).then(({ stdout }) => stdout.trim()),
      asGlacis(url, (sql) => sql.unsafe(howConnected)).then(([{ way }]) => way),
    ]
    return Promise.all(tries.map((attempt) => attempt.catch(() => "refused")))
  }

  // The certificate names localhost, and not its address.
  it.each([
    ["tls_only", "127.0.0.1", "", "TLS"],
    ["tls_only", "127.0.0.1", "sslmode=disable", "refused"],
    ["tls_only", "127.0.0.1", "sslmode=allow", "TLS"],
    ["tls_only", "127.0.0.1", "sslmode=prefer", "TLS"],
    ["tls_only", "127.0.0.1", "sslmode=require", "TLS"],
    ["tls_only", "127.0.0.1", "sslmode=require&sslrootcert=CA", "TLS"],
    ["tls_only", "localhost", "sslmode=require&sslrootcert=OTHER", "refused"],
    ["tls_only", "127.0.0.1", "sslmode=verify-ca&sslrootcert=CA", "TLS"],
    ["tls_only", "localhost", "sslmode=verify-ca&sslrootcert=OTHER", "refused"],
    ["tls_only", "localhost", "sslmode=verify-ca", "refused"],
    ["tls_only", "localhost", "sslmode=verify-full&sslrootcert=CA", "TLS"],
    ["tls_only", "localhost", "sslmode=verify-full&sslrootcert=CA&sslsni=0", "TLS"],
    ["tls_only", "localhost", "sslmode=verify-full&sslrootcert=CA&channel_binding=require", "TLS"],
    ["tls_only", "127.0.0.1", "sslmode=verify-full&sslrootcert=CA", "refused"],
    ["tls_only", "localhost", "sslmode=verify-full&sslrootcert=OTHER", "refused"],
    ["tls_only", "localhost", "sslmode=verify-full&sslrootcert=system", "refused"],
    ["tls_only", "localhost", "sslmode=verify-full", "refused"],
    ["tls_only", "localhost", "sslmode=verify", "refused"],
    ["tls_only", "localhost", "sslmode=require&ssl_min_protocol_version=TLSv1.3", "TLS"],
    ["clear_only", "127.0.0.1", "", "clear"],
    ["clear_only", "127.0.0.1", "sslmode=require", "refused"],
    ["clear_only", "127.0.0.1", "ssl=true", "refused"],
    ["clear_only", "127.0.0.1", "requiressl=1", "refused"],
    ["clear_only", "127.0.0.1", "channel_binding=require", "refused"],
    ["glacis", "127.0.0.1", "", "TLS"],
    ["glacis", "127.0.0.1", "sslmode=allow", "clear"],
    ["glacis", "127.0.0.1", "sslmode=prefer&sslrootcert=OTHER", "clear"],
    ["with_cert", "localhost", "sslmode=require", "refused"],
    ["with_cert", "localhost", "sslmode=verify-full&sslrootcert=CA&sslcert=CERT&sslkey=KEY", "TLS"],
    ["with_cert", "localhost", "sslmode=require&sslcert=CERT&sslkey=LOCKED&sslpassword=sesame", "TLS"],
    ["with_cert", "localhost", "sslmode=require&sslcert=CERT&sslkey=LOCKED&sslpassword=barley", "refused"],
    ["tls_only", "localhost", "sslmode=verify-full&sslrootcert=CA&sslcrl=NONE", "TLS"],
    ["tls_only", "localhost", "sslmode=verify-full&sslrootcert=CA&sslcrl=BUNDLE", "TLS"],
    ["tls_only", "localhost", "sslmode=verify-full&sslrootcert=CA&sslcrl=REVOKED", "refused"],
    ["tls_only", "localhost", "sslmode=require&sslrootcert=CA&sslcrl=REVOKED", "refused"],
    ["tls_only", "localhost", "sslmode=verify-full&sslrootcert=CA&sslcrldir=FOLDER", "refused"],
    ["tls_only", "localhost", "sslmode=verify-full&sslrootcert=CA&sslcrldir=EMPTY", "refused"],
  ])("for %s at %s with ?%s gives what psql gives: %s", async (user, host, parameters, way) => {
    expect(await outcomes(urlOf(user, host, parameters))).toEqual([way, way])
  })

  it("is completed by libpq's variables and files", async () => {
    const [byName, byAddress] = ["localhost", "127.0.0.1"].map((host) => urlOf("glacis", host, ""))
    const HOME = scratchFolder({ ".postgresql/root.crt": readFileSync(files.CA) })
    expect(await outcomes(byName, { HOME, PGSSLMODE: "verify-full" })).toEqual(["TLS", "TLS"])
    expect(await outcomes(byAddress, { HOME, PGSSLMODE: "verify-full" })).toEqual(["refused", "refused"])
    expect(await outcomes(`${byAddress}sslmode=require`, { PGSSLROOTCERT: files.OTHER })).toEqual([
      "refused",
      "refused",
    ])
  })

  it("asks for no TLS on a Unix socket", async () => {
    const url = `postgres:///postgres?user=glacis&host=${postgres.folder}&port=${postgres.port}&sslmode=require`
    expect(await outcomes(url)).toEqual(["clear", "clear"])
  })

  it.each([
    ["sslmode=verify-full", /name its CA's file in sslrootcert/],
    ["sslmode=require&sslrootcert=missing.crt", /GLACIS_DATABASE_URL cannot be used: .*missing\.crt/],
    ["sslmode=require&sslcert=CERT&sslkey=LOCKED&sslpassword=barley", /cannot be used: .*sslpassword.*bad decrypt/],
    ["sslmode=on", /sslmode must be one of disable, allow/],
  ])("with ?%s is refused with its cause", async (parameters, cause) => {
    const url = urlOf("tls_only", "localhost", parameters)
    const { code, stderr } = await glacis(["status"], { ...(await postgres.database()), GLACIS_DATABASE_URL: url })
    expect([code, stderr]).toEqual([2, expect.stringMatching(cause)])
    expect(stderr).not.toMatch(/\bword|barley/)
  })
})

describe("PgBouncer in transaction mode", () => {
  it("carries migrations, writes, verdicts and a backup, with no setting of its own", async () => {
    const pooler = await startDaemon(["pgbouncer", "pgbouncer.ini"], (port) => ({
      "users.txt": '"glacis" ""\n',
      "pgbouncer.ini": `[databases]\n* = host=127.0.0.1 port=${postgres.port}\n[pgbouncer]\npool_mode = transaction
listen_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = trust\nauth_file = users.txt\n`,
    }))
    onTestFinished(pooler.stop)
    const database = await postgres.database()
    const url = database.GLACIS_DATABASE_URL.replace(`:${postgres.port}`, `:${pooler.port}`)
    const setup = await prepare({ ...database, GLACIS_DATABASE_URL: url })
    const server = await serveForTest(setup.environment)
    const work = workload(setup)
    const load = work.start(server)
    const backup = await glacis(["admin", "backup", join(scratchFolder(), "backup.gz")], setup.environment)
    await load.see("stored", "block")
    expect([backup.code, await load.stop(), await work.lost(server)]).toEqual([0, new Set(["stored", "block"]), []])

    const idleLimit = (sql) => sql.withTransaction(sql`SHOW idle_in_transaction_session_timeout`.values)
    expect(await asGlacis(url, idleLimit)).toEqual([["30s"]])
  })

  it("is not assumed where there is none, so that statements stay prepared", async () => {
    const { GLACIS_DATABASE_URL } = await postgres.database()
    const prepared = await asGlacis(GLACIS_DATABASE_URL, (sql) => sql`SELECT name FROM pg_prepared_statements`)
    expect(prepared).toHaveLength(1)
  })
})
