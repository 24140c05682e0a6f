import { join } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import { npmSettings } from "../npm/npm-config.ts"
import type { Surroundings } from "../settings/sources.ts"
import { configHome, homeOf, readUserFile } from "../settings/user-files.ts"
import { ownWords } from "../tools.ts"

/** Keeps a tool from installing by a listing that it cached before a release was refused. */

const usualPort = 8789

const offlineSetting = /^(prefer[-_])?offline$|^cache[-_]min$/

const anyHolds = (environment: Environment, paths: ReadonlyArray<string>, setting: RegExp): boolean =>
  paths.some((path) => setting.test(readUserFile(environment, path)))

const asksAgain = ({ environment, tool, projectFolders }: Surroundings, words: ReadonlyArray<string>): boolean => {
  if (words.some((word) => offlineSetting.test(/^--([\w-]+)/.exec(word)?.[1] ?? ""))) return false
  if (tool === "npm") {
    // A script may start npm again, with flags of its own.
    if (words.some((word) => /^(run(-script)?|test|start)$/.test(word))) return false
    return ![...npmSettings(environment, projectFolders)].some(
      ([key, value]) => offlineSetting.test(key) && value !== "false",
    )
  }
  if (tool !== "uv") return tool === "pip"
  const folders = [...projectFolders, join(configHome(environment), "uv"), "/etc/uv"]
  const files = folders.flatMap((folder) => [join(folder, "uv.toml"), join(folder, "pyproject.toml")])
  return !environment.UV_OFFLINE && !anyHolds(environment, files, /^\s*offline\s*=\s*true/m)
}

/**
 * Tools file their caches under the registry's address. One that asks again before it uses a listing gets the usual
 * port. Any other gets a new one, under which it has kept nothing.
 */
export const portFor = (surroundings: Surroundings, command: ReadonlyArray<string>): number =>
  asksAgain(surroundings, ownWords(command)) ? usualPort : 0

const yarnInstalls = /^(install|add|upgrade|remove|global)$/

/** Told to prefer its cache, Yarn 1 resolves from all of that, whatever the registry. What is locked stays cached. */
export const withoutCachePreference = ({ tool }: Surroundings, command: ReadonlyArray<string>) => {
  const positional = ownWords(command).filter((word, index) => index > 0 && !word.startsWith("-"))
  const installs = positional.length === 0 || positional.some((word) => yarnInstalls.test(word))
  return tool === "yarn" && installs ? command.filter((word) => word !== "--prefer-offline") : command
}

/** With a frozen lockfile it resolves nothing, and what the lockfile pins is judged. */
export const cacheObstacles = ({ environment, tool, projectFolders }: Surroundings, command: ReadonlyArray<string>) => {
  const files = [...projectFolders, homeOf(environment)].map((folder) => join(folder, ".yarnrc"))
  return tool === "yarn" &&
    !command.includes("--frozen-lockfile") &&
    (command.includes("--offline") || anyHolds(environment, files, /^"?--\S*offline"? +"?true/m))
    ? ["Yarn is told to work offline, so it would resolve from its cache. Add --frozen-lockfile"]
    : []
}
