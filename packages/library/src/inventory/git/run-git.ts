import { type SpawnSyncReturns, spawnSync } from "node:child_process"

/** Runs git on the repository that `folder` is in. */
export const runGit = (folder: string, args: ReadonlyArray<string>, input = ""): SpawnSyncReturns<Buffer> => {
  // A hook sets these for its own repository and folder.
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...env } = process.env
  // A repository's settings may name a file monitor, which git would run.
  return spawnSync("git", ["-c", "core.fsmonitor=false", ...args], { cwd: folder, env, input, maxBuffer: 2 ** 28 })
}
