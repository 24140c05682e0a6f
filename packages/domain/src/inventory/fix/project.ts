import type { Tree } from "./tree.ts"

export type FixableEcosystem = "npm" | "PyPI" | "crates.io" | "Go" | "Maven"

/** How a package manager reads and writes ranges. */
export interface RangeSyntax {
  readonly fits: (version: string, range: string) => boolean
  /** The range, changed as little as it takes to start at this version. Undefined for what is no range, as a patch. */
  readonly raise: (range: string, version: string) => string | undefined
  /** The version that the tool takes for a range whatever else is published, as Go and Maven do. */
  readonly named?: (range: string) => string | undefined
}

/** One lockfile with its manifests. */
export interface FixableProject {
  readonly ecosystem: FixableEcosystem
  /** The lockfile, or the manifest where that pins the versions itself. */
  readonly file: string
  readonly tree: Tree
  readonly ranges: RangeSyntax
  /** Where an override is written, and its range for a version. Absent if the tool has no overrides. */
  readonly overrides?: { readonly file: string; readonly rangeFor: (version: string) => string } | undefined
  /** The file lists releases without their edges, so the registry has to tell what holds each back. */
  readonly lacksEdges?: boolean
  /** The oldest Python that the project supports. */
  readonly runtime?: string | undefined
}
