import { Data, type Effect } from "effect"
import type { Release } from "./tree.ts"

/** A dependency, as a release's metadata declares it. */
export interface Need {
  readonly name: string
  readonly range: string
  /** It limits the package if that is installed, but does not bring it: an extra, a feature or an optional peer. */
  readonly optional?: boolean
  /** It has to be the copy that the project itself uses. */
  readonly peer?: boolean
}

export interface ReleaseMetadata {
  readonly needs: ReadonlyArray<Need>
  /** Its archive holds or pins its dependencies, so neither a lockfile nor an override can move them. */
  readonly bundles?: boolean
  /** What it needs is known only after its code has run. */
  readonly needsBuild?: boolean
  /** The versions of Python that it runs on. */
  readonly runtime?: string | undefined
}

export interface PublishedVersion {
  readonly version: string
  readonly deprecated?: boolean
}

export class NotInCatalogue extends Data.TaggedError("NotInCatalogue")<{ readonly detail: string }> {}

/** The registries that one project installs from. Each name is asked of its own registry alone. */
export interface ReleaseCatalogue {
  /** Without those that are yanked. */
  readonly versionsOf: (name: string) => Effect.Effect<ReadonlyArray<PublishedVersion>, NotInCatalogue>
  readonly metadataOf: (release: Release) => Effect.Effect<ReleaseMetadata, NotInCatalogue>
}
