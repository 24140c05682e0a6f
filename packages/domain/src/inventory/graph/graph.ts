/** A place in the scanned files. */
export interface Location {
  readonly file: string
  /** From 1. Null where the format has no line for it. */
  readonly line: number | null
}

/** What an edge says, whichever way its target is named. */
export interface Requirement {
  /** The name that it is asked for by, which for an alias is not the target's. */
  readonly name?: string | undefined
  /** The versions asked for, as written. */
  readonly range?: string | undefined
  /** True if only development needs it, null if the files do not say. Otherwise it is needed wherever its owner is. */
  readonly dev?: boolean | null | undefined
}

export interface Edge extends Requirement {
  /** An index into the graph's `components`. */
  readonly to: number
  /** Where a manifest declares it. */
  readonly location?: Location | undefined
}

/** What a file says about a component, apart from its name and its edges. */
export interface Attributes {
  /** For files without edges, or with only some. Read the answer from a `Placement`, which also weighs the edges. */
  readonly direct?: boolean | undefined
  readonly dev?: boolean | undefined
  /** Those of its purl, such as `classifier` or `arch`. */
  readonly qualifiers?: Readonly<Record<string, string>> | undefined
  /** Each as `algorithm-base64` (npm's integrity) or `algorithm:hex`. */
  readonly digests?: ReadonlyArray<string> | undefined
  /** SPDX ids, expressions or names, as written. */
  readonly licenses?: ReadonlyArray<string> | undefined
}

/** One entry of a file. A release that is installed in several places is several components. */
export interface Component extends Attributes {
  /**
   * A project is the root or one of its workspaces, and what it asks for is direct. "other" gets no verdict, but
   * paths lead through it: a dependency from git or a folder.
   */
  readonly kind: "project" | "package" | "other"
  readonly ecosystem?: string | undefined
  /** Empty for a project without one. */
  readonly name: string
  readonly version?: string | undefined
  readonly location: Location
  /** The path of a project's manifest. The file need not have been among those read. */
  readonly manifest?: string | undefined
  readonly dependencies: ReadonlyArray<Edge>
}

/** What one lockfile or SBOM holds, as plain data. It may have cycles. Its first project, if it has any, is the root. */
export interface DependencyGraph {
  readonly file: string
  readonly format: string
  readonly components: ReadonlyArray<Component>
}

export const labelOf = ({ name, version }: Pick<Component, "name" | "version">): string =>
  version ? `${name}@${version}` : name
