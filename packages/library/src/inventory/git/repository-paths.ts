import { existsSync } from "node:fs"
import { posix } from "node:path"
import { isWithin } from "@glacis/adapters-installers/project/walk"
import type { Environment } from "@glacis/domain/kernel/environment"
import { memoised } from "@glacis/domain/kernel/memoised"
import { absolute, foldersUpFrom } from "../finder/exclusions.ts"

const repositoryOf = (folder: string): string | undefined =>
  foldersUpFrom(folder).find((top) => existsSync(`${top}/.git`))

/**
 * Gives a file's path as its repository's host knows it, wherever the scan was started. The current folder's
 * repository comes first, so that a submodule's files keep their place in it. A runner without git checks out no
 * `.git`, and names the folder in a variable.
 */
export const repositoryPaths = ({ GITHUB_WORKSPACE, CI_PROJECT_DIR }: Environment): ((file: string) => string) =>
  memoised(10_000, (file: string) => {
    const path = absolute(file)
    const root = [repositoryOf("."), repositoryOf(posix.dirname(path)), GITHUB_WORKSPACE, CI_PROJECT_DIR, "."]
      .flatMap((folder) => (folder ? absolute(folder) : []))
      .find((folder) => isWithin(folder, path))
    return posix.relative(root ?? posix.dirname(path), path)
  })
