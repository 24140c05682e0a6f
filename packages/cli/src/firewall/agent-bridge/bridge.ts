import { resolve } from "node:path"
import { readInstalls } from "@glacis/adapters-installers/command-lines/read-installs"
import { decisionOn, orAsk } from "@glacis/domain/firewall/installs/agent-decision"
import { maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { CommandFailed } from "@glacis/library/command-failed"
import { forecastCommand } from "@glacis/library/firewall/agent-hook"
import { readSettings } from "@glacis/library/settings/settings"
import { Effect, Option, Schema } from "effect"
import { readStandardInput } from "../../terminal/input.ts"
import { printJson } from "../../terminal/output.ts"
import { judge } from "../judge.ts"
import { answerFor, ask, wayOnWithoutAsking } from "./answer.ts"
import type { BridgeOptions } from "./flags.ts"
import { hostOf, hosts } from "./hosts.ts"

/** A call that writes a file carries the file. */
const maxCallBytes = 16 * 2 ** 20

const place = { cwd: maybe(Schema.String), workspace_roots: maybeList(Schema.String) }
const ShellInput = Schema.Struct({ command: maybe(Schema.String), working_directory: maybe(Schema.String) })

/** Cursor's `beforeShellExecution` has the command at the top. */
const ToolCall = Schema.Union([
  Schema.Struct({ ...place, tool_input: ShellInput }),
  Schema.Struct({ ...place, command: Schema.String }),
])

const notACall = () => new CommandFailed({ detail: "standard input is not the JSON of a tool call" })

const decideCall = Effect.fnUntraced(function* (options: BridgeOptions, input: unknown) {
  const call = yield* Effect.mapError(Schema.decodeUnknownEffect(ToolCall)(input), notACall)
  const shell: typeof ShellInput.Type = "tool_input" in call ? call.tool_input : call
  const cwd = resolve(call.cwd || call.workspace_roots?.[0] || ".", shell.working_directory ?? ".")
  const command = readInstalls(shell.command ?? "")
  if (command.installs.length === 0) return undefined
  const forecast = yield* forecastCommand(yield* readSettings(process.env, options), command, cwd)
  if (forecast === undefined) return undefined
  const { packages, unchecked } = forecast
  return answerFor(yield* judge({ packages, unchecked }, options), forecast)
})

/** Always exits with 0 and an answer: the agent goes ahead when a hook crashes. */
export const bridge = Effect.fnUntraced(function* (options: BridgeOptions) {
  const input = yield* Effect.cached(
    Effect.flatMap(readStandardInput(maxCallBytes), (text) =>
      Effect.mapError(Schema.decodeEffect(Schema.fromJsonString(Schema.Unknown))(text), notACall),
    ),
  )
  const host = hosts[Option.getOrUndefined(options.host) ?? hostOf(yield* Effect.orElseSucceed(input, () => undefined))]
  const answer = yield* orAsk(
    Effect.flatMap(input, (call) => decideCall(options, call)),
    (cause) => ask([cause]),
  )
  if (answer === undefined) return yield* printJson({})
  const decision = decisionOn(host, answer.decision)
  yield* printJson(host.reply(decision, answer.reason + (decision === answer.decision ? "" : wayOnWithoutAsking)))
})
