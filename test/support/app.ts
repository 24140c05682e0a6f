import { scryptSync } from "node:crypto"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { serverLayer } from "@glacis/adapters-http/server/server"
import { Revisions } from "@glacis/adapters-sql/database/revisions"
import { planFolder } from "@glacis/adapters-upstream/sync/folder"
import { withTools } from "@glacis/cli/mcp/wiring"
import { AccountStore } from "@glacis/domain/identity/accounts/account-store"
import { deriveDue } from "@glacis/domain/surfaces/sync/sync-on-schedule"
import { runSync } from "@glacis/domain/sync/run-sync"
import { Sources } from "@glacis/domain/sync/source"
import { readSettings } from "@glacis/library/settings/settings"
import { appLayer } from "@glacis/library/wiring/app"
import { Effect, Layer, ManagedRuntime, Option } from "effect"
import { HttpServer } from "effect/http"
import { SqlClient } from "effect/sql"
import { admin, apiAt } from "./api.ts"
import { freshDatabase, scratchFolder } from "./database.ts"

const consoleFolder = pathToFileURL("dist/console/")

/** A hash states its own cost. At the product's, making and checking it would take a third of each start. */
const passwordHash = `scrypt$2$1$1$$${scryptSync(admin.password, "", 32, { N: 2, r: 1, p: 1 }).toString("base64")}`

/** Glacis in this process, on a free port, with a signed-in global admin and no sync schedule. */
export const startApp = async (variables = {}, database = undefined) => {
  const environment = { ...(database ?? (await freshDatabase())), ...variables }
  const settings = await Effect.runPromise(
    readSettings(environment, { dataDir: Option.none(), preset: Option.none(), workload: "serve" }),
  )
  const app = appLayer(settings, pathToFileURL("dist/engine-worker.mjs"))
  const runtime = ManagedRuntime.make(
    Layer.provideMerge(
      withTools(serverLayer({ ...settings, host: "127.0.0.1", port: 0, version: "test", consoleFolder })),
      app,
    ),
  )
  const run = (effect) => runtime.runPromise(effect)

  const { id: orgId } = await run(AccountStore.use((accounts) => accounts.findOrganization()))
  const firstAdmin = { orgId, email: admin.email, passwordHash, role: "global_admin" }
  await run(AccountStore.use((accounts) => accounts.createFirstAdmin(firstAdmin)))
  const api = apiAt(HttpServer.formatAddress((await run(HttpServer.HttpServer)).address))
  const sources = await run(Sources)
  const sql = (text, ...parameters) => SqlClient.SqlClient.use((client) => client.unsafe(text, parameters))

  const thenDerive = async (sync) => {
    const result = await run(sync)
    const failed = (await run(deriveDue)).find(({ error }) => error !== null)
    if (failed !== undefined) throw new Error(`${failed.source}: ${failed.error}`)
    return result
  }

  /** Fixtures bear fixed dates, so they count as fetched just now, unless they are an export or `asDated` is set. */
  const loadFolder = async (folder, { asDated = existsSync(join(folder, "manifest.json")) } = {}) => {
    const { work } = await run(planFolder(folder, sources, sources, "test"))
    const dated = (sync) => (asDated ? sync : { ...sync, complete: (dataDate) => sync.complete(dataDate) })
    return thenDerive(Effect.forEach(work, ([source, job]) => runSync(source, (sync) => job(dated(sync)))))
  }

  return {
    ...api,
    environment,
    orgId,
    run,
    admin: await api.signIn(),
    sql: (...statement) => run(sql(...statement)),
    /** Writes behind the product's back, and tells the caches of the topic. */
    change: (topic, ...statement) => run(Revisions.use(({ changing }) => changing(topic, sql(...statement)))),
    /** As `sync --from` does, with files given by relative path. */
    load: (files, options) => loadFolder(scratchFolder(files), options),
    loadFolder,
    pull: (name) => {
      const source = sources.find((candidate) => candidate.name === name)
      return thenDerive(runSync(source, source.pull))
    },
    sourceStatus: async (name) =>
      (await api.succeed("GET", "/api/v1/status")).sources.find((source) => source.name === name),
    stop: () => runtime.dispose(),
  }
}
