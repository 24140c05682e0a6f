import { execFileSync } from "node:child_process"
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { inject, onTestFinished } from "vitest"
import { npm } from "./npm.ts"

/** Outside the checkout, and gone when the test ends. */
export const folderWith = (files = {}) => {
  const folder = mkdtempSync(join(tmpdir(), "glacis-install-"))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
  return folder
}

export const unpackedPackage = () => {
  const folder = folderWith()
  execFileSync("tar", ["-xzf", inject("tarball"), "-C", folder])
  return join(folder, "package")
}

/** A copy of an example, with the packed package installed, and compiled against its types. */
export const builtExample = (name) => {
  const project = folderWith()
  cpSync(join("examples", name), project, { recursive: true })
  npm(project, "install", "--include=dev", inject("tarball"))
  npm(project, "run", "build")
  return project
}
