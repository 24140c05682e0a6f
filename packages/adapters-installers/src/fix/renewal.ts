import type { Change } from "@glacis/domain/inventory/fix/changes"
import type { Release } from "@glacis/domain/inventory/fix/tree"
import { distinct } from "@glacis/domain/kernel/lenient"
import type { Launch } from "../launch/redirect.ts"
import type { Scratch } from "../launch/scratch.ts"

/** What a package manager is to bring about in a folder whose manifests are already edited. */
export interface Renewal {
  readonly folder: string
  readonly changes: ReadonlyArray<Change>
  /** The releases that the plan adds, each after those that depend on it. */
  readonly added: ReadonlyArray<Release>
  /** The lockfile as it is at the time of the call. */
  readonly readLockfile: () => string
  readonly scratch: Scratch
}

/** One package manager, as `glacis fix` uses it. */
export interface Renewer {
  readonly program: string
  /** The commands that renew the lockfile. Each is asked for once the one before it has succeeded. */
  readonly commands: (renewal: Renewal) => Iterable<Launch>
  /** What a person types, in the project's folder, to move one package. */
  readonly byHand: (change: Pick<Change, "name" | "from" | "to" | "kind">) => ReadonlyArray<string>
}

export const namesIn = (changes: ReadonlyArray<Change>): ReadonlyArray<string> =>
  distinct(changes.map(({ name }) => name))
