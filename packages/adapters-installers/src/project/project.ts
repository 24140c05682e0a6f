import { existsSync } from "node:fs"
import { dirname, join, resolve } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import { npxLockfiles } from "../caches/npx-cache.ts"
import { readArguments, valuesOf } from "../command-lines/install.ts"
import type { Surroundings } from "../settings/sources.ts"
import { escapesProxy, ownWords, programOf, type Tool } from "../tools.ts"
import { intentOf } from "./intent.ts"
import { projectFoldersOf } from "./project-folders.ts"

const folderFlags = /^(--prefix|-C|--dir|--cwd|--project|--directory)$/
const listFlags = /^(-r|--requirements?|--with-requirements)$/
const constraintFlags = /^(-c|-b|--(build-)?constraints?|--overrides?)$/

/** Flags that choose the tool's configuration, with the variable that means the same. */
const configurationFlags = new Map([
  ["--userconfig", "npm_config_userconfig"],
  ["--globalconfig", "npm_config_globalconfig"],
  ["--config-file", "UV_CONFIG_FILE"],
  ["--no-config", "UV_NO_CONFIG"],
  ["--index-strategy", "UV_INDEX_STRATEGY"],
])

const otherValuedFlags = /^--(registry|filter|workspace|loglevel|(user|global)config|config-file|index-strategy)$/

const valuedFor = ({ ecosystems }: Tool): RegExp =>
  new RegExp(
    [folderFlags, otherValuedFlags, ...(ecosystems.includes("PyPI") ? [listFlags, constraintFlags] : [])]
      .map(({ source }) => source)
      .join("|"),
  )

/** pip reads the pip.conf of the environment that it lives in, whether or not that is activated. */
const ownEnvironment = ([program = ""]: ReadonlyArray<string>): Environment => {
  const prefix = dirname(dirname(resolve(program)))
  return program.includes("/") && existsSync(join(prefix, "pyvenv.cfg")) ? { VIRTUAL_ENV: prefix } : {}
}

/** What a command line says about the project that it works on. */
export const readProject = (tool: Tool, command: ReadonlyArray<string>, startedIn = ".") => {
  const given = readArguments(tool.name === "other" ? [] : ownWords(command).slice(1), valuedFor(tool))
  const flags = given.flags.map(([name]) => name)
  const [verb = "", subverb = ""] = given.positional
  const isPip = tool.name === "pip" || (tool.name === "uv" && verb === "pip")
  const folder = resolve(startedIn, (!isPip && valuesOf(given, folderFlags).at(-1)) || ".")
  const projectFolders = projectFoldersOf(folder)
  const isRunner = /^(npx|pnpx|bunx|uvx)$/.test(programOf(command))
  const fixes = [...given.positional, ...flags].some((word) => /^(--)?fix$/.test(word))
  const intent = isRunner || fixes ? "install" : intentOf(tool, given.positional, projectFolders)

  const isAside =
    isPip ||
    isRunner ||
    intent === "look" ||
    ["dlx", "global", "tool"].includes(verb) ||
    flags.some((flag) => flag === "-g" || flag === "--global")
  // A workspace's lockfile is at its root.
  const nearest = projectFolders.map((each) => tool.lockfiles.map((name) => join(each, name)).filter(existsSync))
  const isList = (path: string): boolean => tool.ecosystems.includes("PyPI") && !/\.(toml|py|cfg)$/.test(path)
  const positionalLists = isPip && /^(sync|compile)$/.test(subverb) ? given.positional.slice(2).filter(existsSync) : []
  const lists = [...valuesOf(given, listFlags), ...positionalLists].filter(isList)
  const holds = (name: string): boolean => projectFolders.some((each) => existsSync(join(each, name)))
  const asVariables = given.flags.flatMap(([name, value]) => {
    const variable = configurationFlags.get(name)
    return variable === undefined ? [] : [[variable, value || "1"]]
  })
  const surroundings: Surroundings = {
    environment: { ...process.env, ...ownEnvironment(command), ...Object.fromEntries(asVariables) },
    tool: tool.name,
    projectFolders,
  }
  const obstacles = [
    escapesProxy(command) && `${programOf(command)} does not take its registry from Glacis`,
    tool.name === "pip" && flags.includes("--isolated") && "with --isolated, pip does not take its index from Glacis",
    tool.name === "poetry" && flags.includes("--no-plugins") && "with --no-plugins, Poetry does not ask Glacis",
    tool.name === "bun" &&
      !isAside &&
      holds("bun.lockb") &&
      !holds("bun.lock") &&
      "bun.lockb is not read. Run `bun install --save-text-lockfile --lockfile-only`",
    tool.name === "yarn" &&
      (verb === "audit" || flags.includes("--audit")) &&
      "Yarn 1 sends its audit, with every private name, to its own registry. Use `glacis scan`",
  ]
  return {
    folder,
    surroundings,
    intent,
    verb,
    flags,
    positional: given.positional,
    /** It works on the project, and not on a tool or an environment beside it. */
    isOnProject: !isAside,
    lockfiles: [
      ...npxLockfiles(surroundings, command),
      ...(isAside ? [] : (nearest.find((found) => found.length > 0) ?? [])),
      ...(subverb === "compile" ? [] : lists).filter((path) => existsSync(path) && !path.startsWith("/dev/")),
    ],
    /** Files of requirements and constraints, which may name indexes. */
    lists: isPip || tool.name === "uv" ? [...lists, ...valuesOf(given, constraintFlags).filter(existsSync)] : [],
    unguardable: obstacles.filter((obstacle) => typeof obstacle === "string"),
  }
}

export type Project = ReturnType<typeof readProject>
