import { existsSync } from "node:fs"
import { dirname, join, resolve } from "node:path"
import { requirements } from "@glacis/adapters-formats/inventory/lockfiles/requirements.reader"
import { manifestDependencies } from "@glacis/adapters-formats/inventory/npm-dependencies"
import type { UnreadableFile } from "@glacis/adapters-formats/inventory/read-lockfile"
import type { TalliedInventory } from "@glacis/adapters-formats/inventory/tally"
import { fitsNpmRange } from "@glacis/adapters-upstream/packages/resolve-range"
import type { Inventory } from "@glacis/domain/inventory/inventory"
import { inventoryOf, readBytes } from "@glacis/library/inventory/read-files"
import { Effect } from "effect"
import type { Install } from "../command-lines/install.ts"
import { npmPackage } from "../command-lines/npm-tools.ts"
import { listSource } from "../python/requirement-lists.ts"
import { fieldsAt, settingIn } from "../settings/sources.ts"
import { readUserFile } from "../settings/user-files.ts"
import { projectFoldersOf } from "./project-folders.ts"

/** What a command's installs come to, once the files that they name are open. */
export interface Expansion extends Pick<TalliedInventory, "packages" | "unchecked" | "downloads"> {
  /** Packages whose dependencies no lockfile gives, and doubts. */
  readonly open: ReadonlyArray<Extract<Install, { kind: "package" | "doubt" }>>
  /** More may happen than is judged, as when the project's own install scripts run. */
  readonly needsPrompt: boolean
}

const nothing: Expansion = { packages: [], unchecked: [], downloads: [], open: [], needsPrompt: false }

const doubting = (reason: string): Expansion => ({ ...nothing, open: [{ kind: "doubt", reason }] })

/** A list of requirements need not hold what those depend on. */
const expandList = Effect.fnUntraced(function* (path: string) {
  const { packages, unchecked } = yield* inventoryOf([path], requirements)
  const { further, unguardable } = yield* listSource(process.env, [path], readBytes)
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

const isLockedIn = ({ packages }: Pick<Inventory, "packages">, install: Install): boolean =>
  install.kind === "package" &&
  packages.some(({ name, version }) => name === install.name && fitsNpmRange(version, install.range))

const isNpmLock = /^(package-lock|npm-shrinkwrap|pnpm-lock|yarn|bun)\./

const expandProject = Effect.fnUntraced(function* (install: Extract<Install, { kind: "project" }>, folder: string) {
  const folders = projectFoldersOf(folder)
  const lockfile = folders.flatMap((each) => install.lockfiles.map((name) => join(each, name))).find(existsSync)
  if (lockfile === undefined && install.frozen)
    return install.implied ? nothing : doubting(`there is no ${install.lockfiles.at(-1)} in ${folder}`)
  const locked = lockfile === undefined ? nothing : yield* inventoryOf([lockfile])
  if (!isNpmLock.test(install.lockfiles[0] ?? "")) return { ...nothing, ...locked }
  // Agents often edit package.json and then run a bare install, so the lockfile alone would miss just what is new.
  const nearest = folders.find((each) => existsSync(join(each, "package.json"))) ?? folder
  const roots = [...new Set([nearest, lockfile === undefined ? nearest : dirname(lockfile)])]
  const declared = install.frozen ? [] : (yield* Effect.forEach(roots, manifestDependencies)).flat()
  const open = declared
    .map(([name, specifier]) => npmPackage(`${name}@${specifier}`))
    .filter((each) => each.kind === "package" || each.kind === "doubt")
    .filter((each) => !isLockedIn(locked, each))
  return { ...locked, open, needsPrompt: roots.some(hasInstallScripts) }
})

const expand = (install: Install, folder: string): Effect.Effect<Expansion, UnreadableFile> => {
  if (install.kind === "requirements") return expandList(resolve(folder, install.path))
  if (install.kind === "project") return expandProject(install, folder)
  const isInstalled =
    install.kind === "package" &&
    install.binary &&
    !install.range &&
    existsSync(join(folder, "node_modules/.bin", install.name))
  return Effect.succeed(isInstalled ? nothing : { ...nothing, open: [install] })
}

/** A version that the command names takes the place of the one locked version: that is how a refused package is mended. */
const withoutReplaced = (project: Expansion, installs: ReadonlyArray<Install>): Expansion => {
  const isReplaced = (name: string): boolean =>
    installs.some((each) => each.kind === "package" && each.name === name && each.range !== "") &&
    project.packages.filter((each) => each.name === name).length <= 1
  const packages = project.packages.filter(({ name }) => !isReplaced(name))
  return {
    ...project,
    packages,
    downloads: project.downloads.filter(({ name }) => !isReplaced(name)),
    open: project.open.filter((each) => each.kind === "doubt" || !isReplaced(each.name)),
    // Another package may still need the old version.
    needsPrompt: project.needsPrompt || packages.length < project.packages.length,
  }
}

/** A file that cannot be read is a doubt, so that the rest is still judged. */
export const expandInstalls = Effect.fnUntraced(function* (installs: ReadonlyArray<Install>, folder: string) {
  const parts = yield* Effect.forEach(installs, (install) =>
    expand(install, folder).pipe(
      Effect.catch(({ detail }) => Effect.succeed(doubting(detail))),
      Effect.map((part) => (install.kind === "project" && install.implied ? withoutReplaced(part, installs) : part)),
    ),
  )
  const expansion: Expansion = {
    packages: parts.flatMap(({ packages }) => packages),
    unchecked: parts.flatMap(({ unchecked }) => unchecked),
    downloads: parts.flatMap(({ downloads }) => downloads),
    open: parts.flatMap(({ open }) => open),
    needsPrompt: parts.some(({ needsPrompt }) => needsPrompt),
  }
  return expansion
})
