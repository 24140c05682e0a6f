import { Data } from "effect"

/** A package manager could not be started, or one of its files could not be changed. The detail is one line. */
export class InstallerFailed extends Data.TaggedError("InstallerFailed")<{ readonly detail: string }> {}
