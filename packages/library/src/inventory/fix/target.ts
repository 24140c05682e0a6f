import type { Renewer } from "@glacis/adapters-installers/fix/renewal"
import type { NotInCatalogue, ReleaseCatalogue } from "@glacis/domain/inventory/fix/catalogue"
import type { Change } from "@glacis/domain/inventory/fix/changes"
import type { FixableProject } from "@glacis/domain/inventory/fix/project"
import type { DependencyGraph } from "@glacis/domain/inventory/graph/graph"
import type { Effect, Scope } from "effect"
import type { CommandFailed } from "../../command-failed.ts"
import type { Settings } from "../../settings/settings.ts"

export interface Edit {
  readonly file: string
  readonly apply: (text: string) => string
}

/** A project, with all that differs between package managers. */
export interface Target {
  readonly project: FixableProject
  /** The files under which a scan lists its packages. */
  readonly scanned: ReadonlyArray<string>
  /** Besides those and the edited files, all that its package manager may write. */
  readonly written: ReadonlyArray<string>
  readonly catalogue: ReleaseCatalogue
  readonly editsFor: (change: Change) => ReadonlyArray<Edit>
  /** Absent where the edits are all that it takes. */
  readonly renewer?: Renewer
  /** How a person makes a change, as a command or in words. */
  readonly byHand: (change: Pick<Change, "file" | "name" | "from" | "to" | "kind">) => string
  /** Why Glacis cannot make the changes itself. */
  readonly obstacle?: string | undefined
}

export interface Opening {
  readonly settings: Settings
  /** The private registry of each name that has one. It grows as further names are found there. */
  readonly ownRegistries: Map<string, string>
}

export type OpenTarget = (
  graph: DependencyGraph,
  opening: Opening,
) => Effect.Effect<Target, CommandFailed | NotInCatalogue, Scope.Scope>
