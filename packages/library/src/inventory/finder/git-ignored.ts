import { posix } from "node:path"
import { runGit } from "../git/run-git.ts"

/**
 * What git ignores below a folder. Only git knows what is tracked in spite of a pattern, so without git, or outside a
 * repository, nothing is ignored.
 */
export const gitIgnoredBelow = (folder: string): ReadonlyArray<string> => {
  const { status, stdout } = runGit(folder, "ls-files -z --others --ignored --exclude-standard --directory".split(" "))
  const paths = status === 0 ? stdout.toString().split("\0") : []
  return paths.filter((path) => path !== "" && path !== "./").map((path) => posix.join(folder, path.replace(/\/$/, "")))
}
