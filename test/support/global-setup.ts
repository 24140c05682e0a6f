import { execFileSync } from "node:child_process"
import { createHash } from "node:crypto"
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { PGlite } from "@electric-sql/pglite"

const migrations = "packages/adapters-sql/src/migrations"

const cache = resolve("node_modules/.cache/glacis")

/** Makes a folder once for each content of the input files. */
const cached = async (kind, inputs, make) => {
  const hash = createHash("sha256")
  for (const file of inputs) hash.update(readFileSync(file))
  const folder = join(cache, kind, hash.digest("hex").slice(0, 16))
  if (!existsSync(folder)) {
    rmSync(join(cache, kind), { recursive: true, force: true })
    mkdirSync(`${folder}.new`, { recursive: true })
    await make(`${folder}.new`)
    renameSync(`${folder}.new`, folder)
  }
  return folder
}

const engine = "node_modules/@electric-sql/pglite/package.json"

/** A first start takes seconds, so tests copy one migrated data directory. */
const templateDirectory = (blank) => {
  const schema = readdirSync(migrations).map((name) => join(migrations, name))
  return cached("migrated", [engine, ...schema, "packages/domain/src/policy/rules/starter-rules.ts"], (folder) => {
    cpSync(blank, folder, { recursive: true })
    execFileSync(process.execPath, ["dist/glacis.js", "status", "--data-dir", folder], {
      env: { GLACIS_OFFLINE: "true" },
    })
  })
}

export default async ({ provide }) => {
  const scratch = mkdtempSync(join(tmpdir(), "glacis-test-"))
  provide("scratch", scratch)
  const blank = await cached("blank", [engine], async (folder) => (await PGlite.create(join(folder, "db"))).close())
  provide("blank", blank)
  provide("template", await templateDirectory(blank))
  return () => rmSync(scratch, { recursive: true, force: true })
}
