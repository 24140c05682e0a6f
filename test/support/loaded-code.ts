import { readFileSync } from "node:fs"
import { join, resolve } from "node:path"
import { spawnGlacis } from "./cli.ts"
import { scratchFolder } from "./database.ts"

const NODE_OPTIONS = `--require ${JSON.stringify(resolve("test/support/record-loads.cjs"))}`

/** Runs the command, and adds what it `loaded`, and which of its chunks it `compiled` for want of a code cache. */
export const loadedBy = async (args, environment, { input = "", ...options } = {}) => {
  const LOADED_CODE = join(scratchFolder(), "loaded.json")
  const { child, ended } = spawnGlacis(args, { ...environment, NODE_OPTIONS, LOADED_CODE }, options)
  child.stdin.end(input)
  return { ...(await ended), ...JSON.parse(readFileSync(LOADED_CODE, "utf8")) }
}
