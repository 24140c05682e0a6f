import { Data } from "effect"

/** The command cannot do its job. The detail is printed as one line. */
export class CommandFailed extends Data.TaggedError("CommandFailed")<{ readonly detail: string }> {}
