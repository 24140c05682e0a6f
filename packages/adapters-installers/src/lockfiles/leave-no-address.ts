import { join } from "node:path"
import { Effect } from "effect"
import type { Project } from "../project/project.ts"
import { linkedFiles, lockfilesNear, unlink } from "./linked-files.ts"
import type { FindUpstream } from "./proxy-links.ts"

/** npm and pnpm rebuild a missing lockfile from their copy of it, Yarn 1 compares with its own, and uv notes an index. */
const copies = [
  "node_modules/.package-lock.json",
  "node_modules/.pnpm/lock.yaml",
  "node_modules/.yarn-integrity",
  "pyproject.toml",
]

/** Puts the registries' own addresses back into what the tool wrote. Gives a warning for each file that still has ours. */
export const leaveNoAddress = (
  findUpstream: FindUpstream,
  origin: string,
  { folder, surroundings: { projectFolders } }: Project,
  command: ReadonlyArray<string>,
) =>
  Effect.suspend(() => {
    const paths = new Set([
      ...lockfilesNear(folder),
      ...projectFolders.flatMap((each) => lockfilesNear(each, 1)),
      ...projectFolders.flatMap((each) => copies.map((name) => join(each, name))),
      // Such as the output of `uv pip compile`.
      ...command.map((word) => word.replace(/^--[\w-]+=/, "")).filter((word) => /\.(txt|toml|lock)$/.test(word)),
    ])
    return Effect.forEach(linkedFiles(paths, origin), (file) => unlink(findUpstream, file)).pipe(
      Effect.map(() => linkedFiles(paths, origin).map(({ path }) => `${path} still holds an address of the proxy`)),
      Effect.catch(({ detail }) => Effect.succeed([detail])),
    )
  })
