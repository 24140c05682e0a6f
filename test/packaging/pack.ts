import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { npm } from "./npm.ts"

/** Packs once for the whole suite. Packing builds, and two builds at once would share one dist folder. */
export const setup = (project) => {
  const folder = mkdtempSync(join(tmpdir(), "glacis-pack-"))
  const name = npm(".", "pack", "--pack-destination", folder).trim().split("\n").at(-1)
  project.provide("tarball", join(folder, name))
  return () => rmSync(folder, { recursive: true })
}
