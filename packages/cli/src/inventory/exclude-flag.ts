import { Flag } from "effect/cli"

export const excludeFlag = Flag.String("exclude").pipe(
  Flag.withDescription("Leave out what fits this pattern, as a line of .glacisignore does; may be repeated"),
  Flag.atLeast(0),
)
