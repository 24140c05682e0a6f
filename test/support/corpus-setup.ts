import { execFileSync } from "node:child_process"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { corpus } from "./corpus.ts"

/** Syncs the real feeds once, for all corpus tests to copy. GLACIS_CORPUS_DATA_DIR keeps the result between runs. */
export default ({ provide }) => {
  const scratch = mkdtempSync(join(tmpdir(), "glacis-corpus-"))
  const template = process.env.GLACIS_CORPUS_DATA_DIR ?? join(scratch, "synced")
  const env = { GLACIS_DATA_DIR: template, GLACIS_OFFLINE: "true" }
  execFileSync(process.execPath, ["dist/glacis.js", "sync", "--from", corpus("feeds")], { env, stdio: "pipe" })
  provide("scratch", scratch)
  provide("template", template)
  // The corpus is a copy of one day, and tests judge by it as if that were today.
  provide("templateSettings", { GLACIS_STALE_AFTER_DAYS: "36500" })
  return () => rmSync(scratch, { recursive: true, force: true })
}
