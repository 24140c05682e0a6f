import { existsSync } from "node:fs"
import { dirname, join, resolve } from "node:path"
import {
  doubting,
  type Expansion,
  joinExpansions,
  nothing,
  withoutReplaced,
} from "@glacis/domain/firewall/installs/expansion"
import type { Install } from "@glacis/domain/firewall/installs/install"
import type { LockedInventory } from "@glacis/domain/firewall/installs/locked-downloads"
import { Resolver } from "@glacis/domain/firewall/installs/resolver"
import type { Inventory } from "@glacis/domain/inventory/inventory"
import { Effect } from "effect"
import { npmPackage } from "../command-lines/npm-tools.ts"
import { listSource } from "../python/requirement-lists.ts"
import { fieldsAt, settingIn } from "../settings/sources.ts"
import { readUserFile } from "../settings/user-files.ts"
import { projectFoldersOf } from "./project-folders.ts"

type Reading<Content> = Effect.Effect<Content, { readonly detail: string }>

/** Parses the files that a command names. */
export interface ProjectReader {
  readonly bytes: (path: string) => Reading<Uint8Array>
  readonly lockfile: (path: string) => Reading<LockedInventory>
  /** Whatever the file is called. */
  readonly requirements: (path: string) => Reading<LockedInventory>
  /** The names and specifiers in a folder's package.json, and in those of its workspaces. */
  readonly declared: (folder: string) => Reading<ReadonlyArray<readonly [string, string]>>
}

/** A list of requirements need not hold what those depend on. */
const expandList = Effect.fnUntraced(function* (path: string, read: ProjectReader) {
  const { packages, unchecked } = yield* read.requirements(path)
  const { further, unguardable } = yield* listSource(process.env, [path], read.bytes)
  const pins = packages.map(
    ({ name, version }) => ({ kind: "package", ecosystem: "PyPI", name, range: `==${version}` }) as const,
  )
  const ownIndex = { kind: "doubt", reason: `${path} names an index of its own`, elsewhere: true } as const
  return { ...nothing, unchecked, open: [...pins, ...(further.length + unguardable.length > 0 ? [ownIndex] : [])] }
})

const installScripts = /^(pre|post)?(install|prepare)$|^prepublish$|^pnpm:devPreinstall$/

const hasInstallScripts = (folder: string): boolean =>
  fieldsAt(settingIn(JSON.parse, readUserFile(process.env, join(folder, "package.json"))), "scripts").some(([name]) =>
    installScripts.test(name),
  )

const isLockedIn = (
  resolver: Resolver["Service"],
  { packages }: Pick<Inventory, "packages">,
  install: Install,
): boolean =>
  install.kind === "package" &&
  packages.some(
    ({ name, version }) => name === install.name && resolver.fits(version, { ecosystem: "npm", range: install.range }),
  )

const isNpmLock = /^(package-lock|npm-shrinkwrap|pnpm-lock|yarn|bun)\./

const expandProject = Effect.fnUntraced(function* (
  install: Extract<Install, { kind: "project" }>,
  folder: string,
  read: ProjectReader,
) {
  const resolver = yield* Resolver
  const folders = projectFoldersOf(folder)
  const lockfile = folders.flatMap((each) => install.lockfiles.map((name) => join(each, name))).find(existsSync)
  if (lockfile === undefined && install.frozen)
    return install.implied ? nothing : doubting(`there is no ${install.lockfiles.at(-1)} in ${folder}`)
  const locked = lockfile === undefined ? nothing : yield* read.lockfile(lockfile)
  if (!isNpmLock.test(install.lockfiles[0] ?? "")) return { ...nothing, ...locked }
  // Agents often edit package.json and then run a bare install, so the lockfile alone would miss just what is new.
  const nearest = folders.find((each) => existsSync(join(each, "package.json"))) ?? folder
  const roots = [...new Set([nearest, lockfile === undefined ? nearest : dirname(lockfile)])]
  const declared = install.frozen ? [] : (yield* Effect.forEach(roots, read.declared)).flat()
  const open = declared
    .map(([name, specifier]) => npmPackage(`${name}@${specifier}`))
    .filter((each) => each.kind === "package" || each.kind === "doubt")
    .filter((each) => !isLockedIn(resolver, locked, each))
  return { ...locked, open, needsPrompt: roots.some(hasInstallScripts) }
})

const expand = (
  install: Install,
  folder: string,
  read: ProjectReader,
): Effect.Effect<Expansion, { readonly detail: string }, Resolver> => {
  if (install.kind === "requirements") return expandList(resolve(folder, install.path), read)
  if (install.kind === "project") return expandProject(install, folder, read)
  const isInstalled =
    install.kind === "package" &&
    install.binary &&
    !install.range &&
    existsSync(join(folder, "node_modules/.bin", install.name))
  return Effect.succeed(isInstalled ? nothing : { ...nothing, open: [install] })
}

/** A file that cannot be read is a doubt, so that the rest is still judged. */
export const expandInstalls = Effect.fnUntraced(function* (
  installs: ReadonlyArray<Install>,
  folder: string,
  read: ProjectReader,
) {
  const parts = yield* Effect.forEach(installs, (install) =>
    expand(install, folder, read).pipe(
      Effect.catch(({ detail }) => Effect.succeed(doubting(detail))),
      Effect.map((part) => (install.kind === "project" && install.implied ? withoutReplaced(part, installs) : part)),
    ),
  )
  return joinExpansions(parts)
})
