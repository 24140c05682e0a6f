import { existsSync } from "node:fs"
import { join } from "node:path"
import type { Intent } from "@glacis/domain/firewall/installs/guard"
import { settingIn } from "../settings/sources.ts"
import { readUserFile } from "../settings/user-files.ts"
import type { Tool } from "../tools.ts"

const accountVerbs =
  /^(npm )?(publish|unpublish|(un)?deprecate|whoami|login|logout|adduser|add-user|dist-tags?|tag|owner|access|token|profile|org|team|(un)?star)( |$)|^pm whoami/
const lookingVerbs = /^((npm )?audit|why|explain|ls|list|outdated|show|tree)( |$)/
const scriptVerbs = /^(run|run-script|test|t|start|stop|restart)$/

/** A script of one of these names does not replace the command. */
const installingVerbs =
  /^(i|install|add|ci|up|update|upgrade|remove|rm|uninstall|dedupe|link|import|fetch|rebuild|prune|deploy|patch|dlx|x|exec|create|workspaces?)$/

const runsScript = (tool: Tool, verb: string, folder: string): boolean => {
  if (scriptVerbs.test(verb)) return true
  const manifest = readUserFile(process.env, join(folder, "package.json"))
  return tool.name !== "npm" && !installingVerbs.test(verb) && !!settingIn(JSON.parse, manifest, "scripts", verb)
}

/** `folders` are the project's, nearest first. */
export const intentOf = (tool: Tool, words: ReadonlyArray<string>, folders: ReadonlyArray<string>): Intent => {
  const [verb = "", line] = [words[0], words.join(" ")]
  if (tool.name === "other") return "install"
  if (accountVerbs.test(line)) return "account"
  if (lookingVerbs.test(line)) return "look"
  if (tool.name === "poetry") return verb === "run" ? "use" : "install"
  // Before anything is installed, pnpm and bun install what a script needs.
  const isInstalled = folders.some((folder) =>
    ["node_modules", ".pnp.cjs"].some((name) => existsSync(join(folder, name))),
  )
  const usesScript = tool.ecosystems.includes("npm") && runsScript(tool, verb, folders[0] ?? ".")
  return usesScript && (isInstalled || tool.name === "npm") ? "use" : "install"
}
