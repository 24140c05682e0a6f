import { posix } from "node:path"
import type { Install } from "@glacis/domain/firewall/installs/install"
import { doubt, elsewhere } from "./install.ts"
import { npmTools } from "./npm-tools.ts"
import { otherTools } from "./other-tools.ts"
import { pythonTools } from "./python-tools.ts"
import { simpleCommands } from "./shell-line.ts"

export const maxCommandLength = 100_000

export interface InstallPlan {
  /** Each with the folder that the line has changed to, relative to where it starts. */
  readonly installs: ReadonlyArray<Install & { readonly folder: string }>
  /** The line also runs something that is no install, on which Glacis has no opinion. */
  readonly doesMore: boolean
}

const tools = [...npmTools, ...pythonTools, ...otherTools]

const after = (programs: string, verbs: string): string =>
  `(?:${programs})\\s(?:[^\\n;&|]{0,200}\\s)?(?:${verbs})(?![\\w:-])`

const installWords = new RegExp(
  `\\b(?:${[
    after("npm|pnpm|yarn|bun|pip[\\d.]*|pipx|uv", "install|i|add|ci|dlx|x|create"),
    "(?:go\\s+get|dotnet\\s+add\\s+package|(?:poetry|pipenv|pdm|rye|cargo|gem|bundle|composer|deno|conda|mamba)\\s+(?:install|add|require))(?![\\w:-])",
    "(?:npx|pnpx|bunx|uvx)\\s",
  ].join("|")})`,
)

const prefixes = /^(sudo|env|command|exec|time|nohup|corepack|if|then|elif|else|do|while|until|!|\{|\w+=.*)$/s
const shells = /^(ba|z|da)?sh$/

/** They print or search their arguments, and run none. */
const inert = /^(echo|printf|grep|rg|git|gh|cat|which|man)$/

const programOf = (word: string): string => posix.basename(word).replace(/\.(cmd|exe)$|@.*/, "")

const unwrap = (words: ReadonlyArray<string>): ReadonlyArray<string> => {
  const start = words.findIndex((word) => !prefixes.test(word))
  const bare = start < 0 ? [] : words.slice(start)
  return /^(python[\d.]*|py)$/.test(programOf(bare[0] ?? "")) && bare[1] === "-m" ? bare.slice(2) : bare
}

const unreadable = doubt("it seems to install packages in a way that Glacis cannot read")

/** Whatever looks like an install and is not understood becomes a doubt, never silence. */
export const readInstalls = (line: string, start = "."): InstallPlan => {
  const commands = line.length > maxCommandLength ? undefined : simpleCommands(line)
  if (commands === undefined) {
    const suspect = line.length > maxCommandLength || installWords.test(line)
    return { installs: suspect ? [{ ...unreadable, folder: start }] : [], doesMore: true }
  }
  const installs: Array<InstallPlan["installs"][number]> = []
  let folder = start
  // Redirections and substitutions act too, whatever the command is.
  let doesMore = /`|\$\(|>(?![&=]|\s*\/dev\/null)/.test(line)
  const add = (...found: ReadonlyArray<Install>) => installs.push(...found.map((install) => ({ ...install, folder })))

  for (const words of commands) {
    const [first = "", ...rest] = unwrap(words)
    const program = programOf(first)
    const prefix = words.slice(0, words.indexOf(first))
    // It judges every download itself. Any flag of its own may weaken that.
    if (
      program === "glacis" &&
      rest[0] === "run" &&
      rest[1] === "--" &&
      prefix.length === 0 &&
      !words.some((word) => /`|\$\(/.test(word))
    ) {
      doesMore = true
      continue
    }
    if (words.some((word) => /^(npm_config_|pip_|uv_|yarn_)\w*(registry|index)\w*=/i.test(word))) {
      add(elsewhere("a variable"))
    }
    if (words.some((word) => /`|\$\(/.test(word)) && installWords.test(words.join(" "))) add(unreadable)
    if (program === "cd" || program === "pushd") {
      const target = rest[0] ?? "~"
      folder = posix.isAbsolute(target) ? target : posix.join(folder, target)
      continue
    }
    const script = shells.test(program) && /^-\w*c$/.test(rest[0] ?? "") ? rest[1] : undefined
    if (script !== undefined) {
      const inner = readInstalls(script, folder)
      installs.push(...inner.installs)
      doesMore ||= inner.doesMore
      continue
    }
    const reading = tools.find(([name]) => name.test(program))?.[1](rest)
    const unexplained = reading === undefined ? words : (reading.passedOn ?? [])
    add(...(reading?.installs ?? []))
    doesMore ||= unexplained.length > 0 || prefix.length > 0 || first.includes("/")
    // A shell without a script runs what the rest of the line pipes into it.
    const text = shells.test(program) && rest.every((word) => word.startsWith("-")) ? line : unexplained.join(" ")
    if (!inert.test(program) && installWords.test(text)) add(unreadable)
  }
  return { installs, doesMore }
}
