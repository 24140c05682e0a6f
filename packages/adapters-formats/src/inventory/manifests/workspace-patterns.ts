import { posix } from "node:path"
import { matchesGlob } from "@glacis/domain/policy/rules/glob"

const alternativesOf = (pattern: string): ReadonlyArray<string> => {
  const [, before, choices, after] = /^([^{]*)\{([^}]*)\}(.*)$/.exec(pattern) ?? []
  return choices === undefined ? [pattern] : choices.split(",").map((choice) => `${before}${choice}${after}`)
}

const fitsPattern = (pattern: string, folders: ReadonlyArray<string>): boolean => {
  // For each count of folders, whether the parts so far can stand for that many.
  let reached = [true, ...folders.map(() => false)]
  for (const part of posix.normalize(pattern).split("/").filter(Boolean)) {
    const [before, first] = [reached, reached.indexOf(true)]
    if (first < 0) return false
    reached = before.map((_, count) =>
      part === "**" ? count >= first : before[count - 1] === true && matchesGlob(part, folders[count - 1] ?? ""),
    )
  }
  return reached.at(-1) === true
}

/** By the patterns of a package.json's `workspaces`, in which `!` takes folders out again. */
export const isInWorkspace = (patterns: ReadonlyArray<string>, relativeFolder: string): boolean => {
  const folders = relativeFolder.split("/")
  const fits = (pattern: string): boolean => alternativesOf(pattern).some((each) => fitsPattern(each, folders))
  return patterns.findLast((pattern) => fits(pattern.replace(/^!/, "")))?.startsWith("!") === false
}
