import { type FlagView, listFlags, resetFlag, setFlag } from "@glacis/domain/identity/manage-flags"
import { Argument, Command } from "effect/cli"
import { adminFlags, administer, columns } from "./administer.ts"

const flags = columns<FlagView>({
  FLAG: ({ name }) => name,
  STATE: ({ enabled }) => (enabled ? { text: "on", style: "green" } : "off"),
  FROM: ({ source }) => source,
  DOES: ({ description }) => description,
})

const named = { ...adminFlags, name: Argument.String("flag") }

const set = (verb: string, enabled: boolean, description: string) =>
  Command.make(verb, named, (options) =>
    administer(options, ({ call }) => call(setFlag, { name: options.name, enabled }), flags.one),
  ).pipe(Command.withDescription(description))

export const flagsCommand = Command.make("flags").pipe(
  Command.withDescription("Turn features on and off"),
  Command.withSubcommands([
    Command.make("list", adminFlags, (options) =>
      administer(options, ({ call }) => call(listFlags, {}), flags.page),
    ).pipe(Command.withDescription(listFlags.summary)),
    set("enable", true, "Turn a flag on, for every replica"),
    set("disable", false, "Turn a flag off, for every replica"),
    Command.make("reset", named, (options) =>
      administer(options, ({ call }) => call(resetFlag, { name: options.name }), flags.one),
    ).pipe(Command.withDescription(resetFlag.summary)),
  ]),
)
