import { execFile } from "node:child_process"
import { readFileSync, writeFileSync } from "node:fs"
import { Effect } from "effect"
import { parse } from "smol-toml"
import type { FlagSource } from "../command-lines/source-flags.ts"
import { InstallerFailed } from "../installer-failed.ts"
import type { Launch, Pointing } from "../launch/redirect.ts"
import { contentOf } from "../lockfiles/linked-files.ts"
import type { Project } from "../project/project.ts"
import { isRemote, listAt, settingIn, textAt } from "../settings/sources.ts"
import { ownWords } from "../tools.ts"
import { type UvIndex, uvSource } from "./uv-source.ts"

/**
 * uv asks the indexes of its command line or variables first, and stops at the first that has a package. One of
 * the same name replaces the configured one. One without a name stays last in line, and is asked only about what
 * the proxy did not find there either.
 */

const configuredIndexes = ({ surroundings }: Project): ReadonlyArray<UvIndex> =>
  uvSource(surroundings).further.filter(({ url }) => isRemote(url))

export const uvObstacles = (project: Project, command: ReadonlyArray<string>): ReadonlyArray<string> => {
  const { asksAllIndexes } = uvSource(project.surroundings)
  const staysInLine = configuredIndexes(project).filter(({ name, place }) => name === undefined && place.includes("/"))
  const scripts = command.filter(
    (word) => word.endsWith(".py") && /^# .*tool\.uv\b[\s\S]*?index/m.test(contentOf(word)),
  )
  return [
    ...(asksAllIndexes ? staysInLine : []).map(
      ({ place }) => `with this index-strategy, uv also asks the index in ${place} itself. Give it a name`,
    ),
    ...scripts.map((script) => `${script} names an index of its own`),
  ]
}

const checksLock = ({ flags, isOnProject, verb }: Project): boolean =>
  isOnProject &&
  /^(sync|run|lock|export)$/.test(verb) &&
  !flags.includes("--frozen") &&
  (flags.includes("--locked") || (verb === "lock" && flags.includes("--check")) || !!process.env.UV_LOCKED)

/**
 * uv takes a lockfile for outdated when its index is another than the one that wrote it. So it checks the file
 * first, with its own indexes and without a network, and then installs from it unchecked. Gives whether
 * the command has more to do than that check.
 */
export const checkUvLock = (project: Project, command: ReadonlyArray<string>, flags: FlagSource) =>
  Effect.callback<boolean, InstallerFailed>((resume) => {
    if (!checksLock(project)) return resume(Effect.succeed(true))
    const [program = "uv", ...start] = command.slice(0, command.length - ownWords(command).length + 1)
    const indexes = flags.further.map(({ flag, position }) => `${flag}=${command[position]?.replace(/^--[\w-]+=/, "")}`)
    const words = [...start, "lock", "--check", "--offline", "--project", project.folder, ...indexes]
    execFile(program, words, { env: project.surroundings.environment }, (error, _, said) =>
      resume(
        error === null
          ? Effect.succeed(project.verb !== "lock")
          : Effect.fail(
              new InstallerFailed({ detail: `uv.lock did not pass \`uv lock --check --offline\`: ${said.trim()}` }),
            ),
      ),
    )
  })

export const redirectUv = (
  pointing: Pointing,
  project: Project,
  command: ReadonlyArray<string>,
  flags: FlagSource,
): Launch => {
  const indexes = configuredIndexes(project)
  const spelt = indexes.map((index) => [index.name, pointing.addressOf(index)].filter(Boolean).join("="))
  const byDefault = indexes.find(({ isDefault }) => isDefault)
  const variables = {
    // Given one index alone, `uv add` would pin the package to it.
    UV_INDEX: [...spelt, ...(spelt.length === 1 ? spelt : [])].join(" ") || undefined,
    UV_EXTRA_INDEX_URL: undefined,
    ...(byDefault && { UV_INDEX_URL: pointing.addressOf(byDefault) }),
  }
  // A flag takes the place of the variable.
  const own = flags.further.findLast(({ flag }) => flag === "--index")
  const whole = own ? command.toSpliced(own.position + 1, 0, ...spelt.map((index) => `--index=${index}`)) : command
  if (!checksLock(project)) return { command: whole, variables }
  const at = whole.indexOf("--locked")
  return {
    command: at < 0 ? whole.toSpliced(whole.indexOf(project.verb) + 1, 0, "--frozen") : whole.with(at, "--frozen"),
    variables: { ...variables, UV_LOCKED: undefined },
  }
}

const indexTable = /^\[\[tool\.uv\.index\]\].*\r?\n(?:[^[\r\n].*(?:\r?\n|$))*(?:\r?\n)*/gm

/** `uv add` writes the indexes that it was given into pyproject.toml. Gives the step that takes Glacis's out again. */
export const keepIndexTables = (
  path: string,
  pointing: Pointing,
  project: Project,
): Effect.Effect<void, InstallerFailed> => {
  const given = configuredIndexes(project).map(pointing.addressOf)
  const before = contentOf(path)
  const tableIn = (text: string) => listAt(settingIn(parse, text), "tool", "uv", "index")[0]
  const isOurs = (text: string): boolean => given.some((address) => text.includes(address))
  return Effect.try({
    try: () => {
      if (!isOurs(contentOf(path))) return
      const after = readFileSync(path, "latin1")
      const added = (after.match(indexTable) ?? []).filter((text) => text.includes("/via/") && !isOurs(text))
      const names = added.flatMap((text) => textAt(tableIn(text), "name") ?? [])
      const kept = (before.match(indexTable) ?? []).filter(
        (text) => !names.includes(textAt(tableIn(text), "name") ?? ""),
      )
      const tables = [[...added, ...kept].map((text) => `${text.trimEnd()}\n\n`).join("")]
      const restored = after.replace(indexTable, () => tables.pop() ?? "")
      writeFileSync(path, restored.replace(/\n+$/, "\n"), "latin1")
    },
    catch: (error) => new InstallerFailed({ detail: `Cannot take the proxy's address out of ${path}: ${error}` }),
  })
}
