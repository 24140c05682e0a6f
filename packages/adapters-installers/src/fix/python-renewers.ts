import { join } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import type { Scratch } from "../launch/scratch.ts"
import { namesIn, type Renewer } from "./renewal.ts"

export const uv: Renewer = {
  program: "uv",
  commands: ({ changes }) => [
    {
      command: ["uv", "lock", "--no-build", ...namesIn(changes).map((name) => `--upgrade-package=${name}`)],
      variables: { UV_LOCKED: undefined, UV_FROZEN: undefined },
    },
  ],
  byHand: ({ name, to, kind }) =>
    kind === "upgrade" ? ["uv", "add", `${name}>=${to}`] : ["uv", "lock", `--upgrade-package=${name}==${to}`],
}

/** Poetry builds a source archive to learn what it needs, and has no setting against that. */
const refusingBuilds = `from poetry.inspection import info
from poetry.plugins.plugin import Plugin


def refuse(path):
    raise RuntimeError(f"glacis fix builds no source, and {path.name} tells its dependencies only when it is built")


class RefuseBuilds(Plugin):
    def activate(self, poetry, io):
        info.get_pep517_metadata = refuse
`

const withoutBuilds = (scratch: Scratch): Environment => {
  const write = (name: string, text: string) => scratch.write(join("python", name), text)
  write("glacis_no_builds.py", refusingBuilds)
  write("glacis_no_builds-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: glacis-no-builds\nVersion: 1\n")
  write("glacis_no_builds-1.dist-info/entry_points.txt", "[poetry.plugin]\nno-builds = glacis_no_builds:RefuseBuilds\n")
  return { PYTHONPATH: join(scratch.folder, "python") }
}

export const poetry: Renewer = {
  program: "poetry",
  commands: ({ changes, scratch }) => [
    {
      command: ["poetry", "update", "--lock", "--no-interaction", "--", ...namesIn(changes)],
      variables: { ...withoutBuilds(scratch), POETRY_VIRTUALENVS_CREATE: "false" },
    },
  ],
  byHand: ({ name, to, kind }) =>
    kind === "upgrade" ? ["poetry", "add", "--lock", `${name}>=${to}`] : ["poetry", "update", "--lock", name],
}
