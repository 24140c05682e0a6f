import { randomUUID } from "node:crypto"
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { PgClient } from "@effect/sql-pg"
import { Effect, Redacted } from "effect"
import { inject } from "vitest"

/** With this set, the same tests run on PostgreSQL, each in a database of its own. */
const postgresUrl = process.env.GLACIS_TEST_POSTGRES_URL

/** A new folder that holds the given files, by relative path. */
export const scratchFolder = (files = {}) => {
  const folder = mkdtempSync(join(inject("scratch"), "t-"))
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
  return folder
}

const common = { GLACIS_OFFLINE: "true", GLACIS_FEED_BACKOFF_MS: "5" }

const dataDirectories = []

const copyOf = (kind) => {
  const dataDir = scratchFolder()
  cpSync(inject(kind), dataDir, { recursive: true })
  dataDirectories.push(dataDir)
  return dataDir
}

export const removeDataDirectories = () => {
  for (const folder of dataDirectories.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
}

/** The settings for a new, migrated data directory, which lasts until the end of the test file. */
export const embeddedDatabase = () => {
  const dataDir = copyOf("template")
  return { ...common, ...inject("templateSettings"), GLACIS_DATA_DIR: dataDir }
}

/** The settings for a new database on the engine under test. */
export const freshDatabase = async () => {
  if (postgresUrl === undefined) return embeddedDatabase()
  const name = `glacis_${randomUUID().replaceAll("-", "")}`
  const create = PgClient.PgClient.use((sql) => sql.unsafe(`CREATE DATABASE ${name}`))
  await Effect.runPromise(Effect.provide(create, PgClient.layer({ url: Redacted.make(postgresUrl) })))
  const url = new URL(name, postgresUrl).href
  return { ...common, GLACIS_DATA_DIR: scratchFolder(), GLACIS_DATABASE_URL: url, GLACIS_SECRET: "a secret for tests" }
}

/** As `freshDatabase`, before any migration. */
export const blankDatabase = () => {
  if (postgresUrl !== undefined) return freshDatabase()
  return { ...common, GLACIS_DATA_DIR: copyOf("blank") }
}
