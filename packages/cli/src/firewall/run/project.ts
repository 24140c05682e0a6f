import { existsSync } from "node:fs"
import { dirname, join, resolve } from "node:path"
import { readArguments, valuesOf } from "@glacis/adapters-formats/firewall/installs/install"
import { homeOf } from "../../wiring/user-files.ts"
import { escapesProxy, ownWords, programOf, type Tool } from "../proxy/tools.ts"

const folderFlags = /^(--prefix|-C|--dir|--cwd|--project|--directory)$/
const listFlags = /^(-r|--requirements?|--with-requirements)$/
const sourceFlags = /^(--registry|--(extra-)?index(-url)?|--default-index|--find-links|--isolated)$/
const pipSourceFlags = /^-[if]$/

const andAbove = (folder: string): ReadonlyArray<string> =>
  dirname(folder) === folder ? [folder] : [folder, ...andAbove(dirname(folder))]

const manifests = ["package.json", "pyproject.toml", "pnpm-workspace.yaml", "uv.toml"]

/** These install nothing, and are wanted most when the lockfile holds a refused package. */
const onlyLooks = (words: ReadonlyArray<string>): boolean =>
  /^((npm )?audit|why|explain|ls|list|outdated)( |$)/.test(words.join(" ")) && !words.some((word) => /fix/.test(word))

/** What a command line says about the project that it works on. */
export const readProject = (tool: Tool, command: ReadonlyArray<string>) => {
  const words = ownWords(command).slice(1)
  const given = readArguments(words, new RegExp(`${folderFlags.source}|${listFlags.source}`))
  const flags = tool.name === "other" ? [] : given.flags.map(([name]) => name)
  const [verb, subverb] = given.positional
  const isPip = tool.name === "pip" || (tool.name === "uv" && verb === "pip")
  const folder = resolve((tool.name !== "other" && !isPip && valuesOf(given, folderFlags).at(-1)) || ".")
  const above = andAbove(folder).filter((each) => each === folder || each !== homeOf(process.env))

  const isAside =
    isPip ||
    (tool.name !== "other" && onlyLooks(words)) ||
    /^(npx|pnpx|bunx|uvx)$/.test(programOf(command)) ||
    (tool.name !== "other" && ["dlx", "global", "tool"].includes(verb ?? "")) ||
    flags.some((flag) => flag === "-g" || flag === "--global")
  // A workspace's lockfile is at its root.
  const nearest = above.map((each) => tool.lockfiles.map((name) => join(each, name)).filter(existsSync))
  const lists = tool.ecosystems.includes("PyPI")
    ? [...valuesOf(given, listFlags), ...(isPip && subverb === "sync" ? given.positional.slice(2) : [])]
    : []
  const holds = (name: string): boolean => above.some((each) => existsSync(join(each, name)))
  const hasOnlyBinaryLock = tool.name === "bun" && !isAside && holds("bun.lockb") && !holds("bun.lock")
  return {
    folder,
    projectFolders: above.filter((each) => each === folder || manifests.some((name) => existsSync(join(each, name)))),
    lockfiles: [
      ...(isAside ? [] : (nearest.find((found) => found.length > 0) ?? [])),
      ...lists.filter((path) => existsSync(path) && !/\.(toml|py|cfg)$|^\/dev\//.test(path)),
    ],
    /** uv takes a lockfile for outdated when the index is another than the one that wrote it. */
    keepsUvLock:
      tool.name === "uv" && (flags.includes("--locked") || flags.includes("--check") || !!process.env.UV_LOCKED),
    bypasses: flags
      .filter((flag) => sourceFlags.test(flag) || flag.endsWith(":registry") || (isPip && pipSourceFlags.test(flag)))
      .map((flag) => `the command sets ${flag}`),
    /** What neither the proxy nor the lockfile's verdict may cover. */
    gaps: [
      ...(escapesProxy(command)
        ? [`${programOf(command)} does not take its registry from Glacis, so what it downloads bypasses Glacis`]
        : []),
      ...(hasOnlyBinaryLock
        ? ["bun.lockb is not read, so what it pins bypasses Glacis. Run `bun install --save-text-lockfile`"]
        : []),
    ],
  }
}

export type Project = ReturnType<typeof readProject>
