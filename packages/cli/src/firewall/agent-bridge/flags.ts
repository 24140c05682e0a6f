import { type Command, Flag } from "effect/cli"
import { operatorFlags } from "../../backend/flags.ts"
import { hostNames } from "./hosts.ts"

export const flags = {
  ...operatorFlags,
  host: Flag.Literals("host", hostNames).pipe(
    Flag.withDescription("The coding agent; by default it is told from the call"),
    Flag.optional,
  ),
}

export type BridgeOptions = Command.Command.Config.Infer<typeof flags>
