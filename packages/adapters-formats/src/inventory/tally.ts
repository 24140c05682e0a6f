import { PackageInput } from "@glacis/domain/firewall/evaluate"
import type { Inventory, SourcedRelease, Unchecked } from "@glacis/domain/inventory/inventory"
import type { PackageRef } from "@glacis/domain/packages/ecosystem"
import { Schema } from "effect"
import type { Download, ListedEntry, UncheckedEntry } from "./reader.ts"
import { sourceOf } from "./sources.ts"

export interface TalliedInventory extends Inventory {
  readonly sources: ReadonlyArray<SourcedRelease>
  /** Kept apart from the packages, which go to servers and into reports: an address may hold a token. */
  readonly downloads: ReadonlyArray<PackageRef & Download & { readonly file: string }>
}

const fitsSchema = Schema.is(PackageInput)

/** Nearly every name and version is short and in ASCII, which is far quicker to see than to ask the schema. */
const plain = /^[!-~]{1,64}$/

const canBeEvaluated = (ref: PackageRef & { readonly registry?: string | undefined }): boolean =>
  (ref.registry === undefined && plain.test(ref.ecosystem) && plain.test(ref.name) && plain.test(ref.version)) ||
  fitsSchema(ref)

type Listing = Pick<UncheckedEntry, "name" | "reason"> &
  Partial<Pick<UncheckedEntry, "gap" | "ecosystem" | "version" | "remedy">>

const listingOf = (entry: ListedEntry): Listing => {
  switch (entry.kind) {
    case "local":
      return { name: entry.name, reason: entry.reason ?? "is local to the project" }
    case "include":
      return { name: entry.path, reason: "is included, but the file is not available", gap: "unread_dependencies" }
    case "dangling":
      return { name: entry.name, reason: "is named as a dependency, but has no entry", gap: "unreadable_entry" }
    case "package":
      return { name: entry.name, reason: "has a name or version past the limits", gap: "unreadable_entry" }
    case "unchecked": {
      const { kind: _, node: _node, ecosystem, version, ...rest } = entry
      const canBeAskedAbout =
        ecosystem !== undefined && canBeEvaluated({ ecosystem, name: entry.name, version: version || "0" })
      return canBeAskedAbout ? { ...rest, ecosystem, ...(version && { version }) } : rest
    }
  }
}

/** Merges the entries of files into distinct packages, and what cannot be checked. */
export class Tally {
  readonly #packages = new Map<string, PackageRef & { readonly files: Set<string>; notes?: Set<string> }>()
  readonly #unchecked = new Map<string, Unchecked>()
  readonly #downloads: Array<TalliedInventory["downloads"][number]> = []
  readonly #sources: Array<SourcedRelease> = []

  /** An include comes here only if its file is out of reach. */
  add(file: string, entry: ListedEntry): void {
    if (entry.kind === "package" && canBeEvaluated(entry)) {
      const { ecosystem, name, version, notes = [], downloads = [] } = entry
      const key = `${ecosystem}\0${name}\0${version}`
      const found = this.#packages.get(key) ?? { ecosystem, name, version, files: new Set<string>() }
      found.files.add(file)
      for (const note of notes) found.notes = (found.notes ?? new Set()).add(note)
      for (const { address, integrity } of downloads)
        this.#downloads.push({ ecosystem, name, version, file, address, integrity })
      const source = sourceOf(entry, file)
      if (source !== undefined) this.#sources.push(source)
      this.#packages.set(key, found)
      return
    }
    const { name, ...rest } = listingOf(entry)
    const item = { name: name.slice(0, 512), file, ...rest, local: entry.kind === "local" }
    this.#unchecked.set(JSON.stringify(item), item)
  }

  get size(): number {
    return this.#packages.size + this.#unchecked.size
  }

  toInventory(): TalliedInventory {
    return {
      packages: [...this.#packages.values()].map(({ files, notes, ...ref }) => ({
        ...ref,
        files: [...files],
        ...(notes && { notes: [...notes] }),
      })),
      unchecked: [...this.#unchecked.values()],
      downloads: this.#downloads,
      sources: this.#sources,
    }
  }
}
