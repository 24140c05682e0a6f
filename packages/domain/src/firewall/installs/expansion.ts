import type { Install } from "./install.ts"
import type { LockedInventory } from "./locked-downloads.ts"

/** What a command's installs come to, once the files that they name are open. */
export interface Expansion extends Pick<LockedInventory, "packages" | "unchecked" | "downloads"> {
  /** Packages whose dependencies no lockfile gives, and doubts. */
  readonly open: ReadonlyArray<Extract<Install, { kind: "package" | "doubt" }>>
  /** More may happen than is judged, as when the project's own install scripts run. */
  readonly needsPrompt: boolean
}

export const nothing: Expansion = { packages: [], unchecked: [], downloads: [], open: [], needsPrompt: false }

export const doubting = (reason: string): Expansion => ({ ...nothing, open: [{ kind: "doubt", reason }] })

/** A version that the command names takes the place of the one locked version: that is how a refused package is mended. */
export const withoutReplaced = (project: Expansion, installs: ReadonlyArray<Install>): Expansion => {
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

export const joinExpansions = (parts: ReadonlyArray<Expansion>): Expansion => ({
  packages: parts.flatMap(({ packages }) => packages),
  unchecked: parts.flatMap(({ unchecked }) => unchecked),
  downloads: parts.flatMap(({ downloads }) => downloads),
  open: parts.flatMap(({ open }) => open),
  needsPrompt: parts.some(({ needsPrompt }) => needsPrompt),
})
