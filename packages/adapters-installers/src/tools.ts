import { basename } from "node:path"
import { ProxiedEcosystem } from "@glacis/domain/firewall/proxy/ecosystems"
import type { NonEmptyReadonlyArray } from "effect/Array"

export interface Tool {
  readonly name: "npm" | "pnpm" | "yarn" | "bun" | "pip" | "uv" | "poetry" | "other"
  readonly ecosystems: NonEmptyReadonlyArray<ProxiedEcosystem>
  /** Those that it installs from, or writes. */
  readonly lockfiles: ReadonlyArray<string>
}

const npmLocks = ["package-lock.json", "npm-shrinkwrap.json"]

const tools: ReadonlyArray<readonly [RegExp, Tool]> = [
  // npm takes versions from a yarn.lock where it has no lockfile of its own.
  [/^np[mx]$/, { name: "npm", ecosystems: ["npm"], lockfiles: [...npmLocks, "yarn.lock"] }],
  [/^pnp[mx]$/, { name: "pnpm", ecosystems: ["npm"], lockfiles: ["pnpm-lock.yaml"] }],
  [/^yarn(pkg)?$/, { name: "yarn", ecosystems: ["npm"], lockfiles: ["yarn.lock"] }],
  [
    /^bunx?$/,
    { name: "bun", ecosystems: ["npm"], lockfiles: ["bun.lock", ...npmLocks, "yarn.lock", "pnpm-lock.yaml"] },
  ],
  [/^pip(x|[\d.]*)$/, { name: "pip", ecosystems: ["PyPI"], lockfiles: [] }],
  [/^uvx?$/, { name: "uv", ecosystems: ["PyPI"], lockfiles: ["uv.lock"] }],
  [/^poetry$/, { name: "poetry", ecosystems: ["PyPI"], lockfiles: ["poetry.lock"] }],
]

/** A script or a build tool may start any of them. */
const anyTool: Tool = {
  name: "other",
  ecosystems: ProxiedEcosystem.literals,
  lockfiles: [...new Set(tools.flatMap(([, { lockfiles }]) => lockfiles)), "Pipfile.lock"],
}

/** The words of the tool itself, which `python -m`, `corepack` or `node` may start. */
export const ownWords = (command: ReadonlyArray<string>): ReadonlyArray<string> => {
  const [program = "", second] = command
  if (/^python[\d.]*$/.test(basename(program)) && second === "-m") return command.slice(2)
  return /^(corepack|node)$/.test(basename(program)) ? command.slice(1) : command
}

/** The command with flags put in front of the tool's own arguments. */
export const withFlags = (command: ReadonlyArray<string>, flags: ReadonlyArray<string>): ReadonlyArray<string> =>
  command.toSpliced(command.length - ownWords(command).length + 1, 0, ...flags)

export const programOf = (command: ReadonlyArray<string>): string =>
  basename(ownWords(command)[0] ?? "").replace(/(-cli)?\.(c?js|exe)$|@.*/, "")

/** Installers that `glacis run` cannot point at its proxy, and programs that drop the variables which would. */
export const escapesProxy = (command: ReadonlyArray<string>): boolean =>
  /^(sudo|doas|docker|podman|pipenv|pdm|conda|(micro)?mamba|cargo|go|gem|bundle|composer|mvn|gradle|dotnet)$/.test(
    programOf(command),
  )

export const toolOf = (command: ReadonlyArray<string>): Tool =>
  tools.find(([names]) => names.test(programOf(command)))?.[1] ?? anyTool
