import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { homeOf } from "../settings/user-files.ts"

export const andAbove = (folder: string): ReadonlyArray<string> =>
  dirname(folder) === folder ? [folder] : [folder, ...andAbove(dirname(folder))]

const marks = ["package.json", ".npmrc", "pyproject.toml", "pnpm-workspace.yaml", "uv.toml", ".yarnrc", ".yarnrc.yml"]

/** A folder and the projects that hold it, nearest first. The user's home is none. */
export const projectFoldersOf = (folder: string): ReadonlyArray<string> =>
  andAbove(folder).filter(
    (each) => each === folder || (each !== homeOf(process.env) && marks.some((name) => existsSync(join(each, name)))),
  )
