import { spawnSync } from "node:child_process"
import { posix } from "node:path"

/** A hook sets these for its own repository and folder. */
const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...env } = process.env

/**
 * What git ignores below a folder. Only git knows what is tracked in spite of a pattern, so without git, or outside a
 * repository, nothing is ignored.
 */
export const gitIgnoredBelow = (folder: string): ReadonlyArray<string> => {
  // A repository's settings may name a file monitor, which git would run.
  const args = "-c core.fsmonitor=false ls-files -z --others --ignored --exclude-standard --directory".split(" ")
  const { status, stdout } = spawnSync("git", args, { cwd: folder, env, encoding: "utf8", maxBuffer: 2 ** 28 })
  const paths = status === 0 ? stdout.split("\0") : []
  return paths.filter((path) => path !== "" && path !== "./").map((path) => posix.join(folder, path.replace(/\/$/, "")))
}
