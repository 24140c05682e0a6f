import { PackageInput } from "@glacis/domain/firewall/evaluate"
import type { Inventory, Unchecked } from "@glacis/domain/firewall/scan"
import type { PackageRef } from "@glacis/domain/packages/ecosystem"
import { Schema } from "effect"
import type { Entry } from "./reader.ts"

const canBeEvaluated = Schema.is(PackageInput)

const reasonOf = (entry: Entry): string => {
  if (entry.kind === "unchecked") return entry.reason
  if (entry.kind === "local") return "is local to the project"
  if (entry.kind === "include") return "is included, but the file is not available"
  return entry.kind === "dangling"
    ? "is named as a dependency, but has no entry"
    : "has a name or version past the limits"
}

/** Merges the entries of files into distinct packages, and what cannot be checked. */
export class Tally {
  readonly #packages = new Map<string, PackageRef & { readonly files: Set<string> }>()
  readonly #unchecked = new Map<string, Unchecked>()

  /** An include comes here only if its file is out of reach. */
  add(path: string, entry: Entry): void {
    if (entry.kind === "package" && canBeEvaluated(entry)) {
      const { ecosystem, name, version } = entry
      const key = JSON.stringify([ecosystem, name, version])
      const found = this.#packages.get(key) ?? { ecosystem, name, version, files: new Set<string>() }
      found.files.add(path)
      this.#packages.set(key, found)
      return
    }
    const item = {
      name: (entry.kind === "include" ? entry.path : entry.name).slice(0, 512),
      file: path,
      reason: reasonOf(entry),
    }
    this.#unchecked.set(JSON.stringify(item), { ...item, local: entry.kind === "local" })
  }

  get size(): number {
    return this.#packages.size + this.#unchecked.size
  }

  toInventory(): Inventory {
    return {
      packages: [...this.#packages.values()].map(({ files, ...ref }) => ({ ...ref, files: [...files] })),
      unchecked: [...this.#unchecked.values()],
    }
  }
}
