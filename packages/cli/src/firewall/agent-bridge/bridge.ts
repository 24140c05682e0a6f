import { resolve } from "node:path"
import { readInstalls } from "@glacis/adapters-installers/command-lines/read-installs"
import { expandInstalls } from "@glacis/adapters-installers/project/expand-installs"
import { decisionOn } from "@glacis/domain/firewall/installs/agent-decision"
import { resolveAll } from "@glacis/domain/firewall/installs/forecast"
import { maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { CommandFailed } from "@glacis/library/command-failed"
import { readSettings } from "@glacis/library/settings/settings"
import { Array as Arrays, Cause, Effect, Option, Schema } from "effect"
import { readStandardInput } from "../../terminal/input.ts"
import { printJson } from "../../terminal/output.ts"
import { judge } from "../judge.ts"
import { type Answer, answerFor, ask, wayOnWithoutAsking } from "./answer.ts"
import type { BridgeOptions } from "./flags.ts"
import { hostOf, hosts } from "./hosts.ts"

/** A call that writes a file carries the file. */
const maxCallBytes = 16 * 2 ** 20

/** A host runs the command when its hook times out, so the answer must come first. */
const patience = "150 seconds"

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
  const { installs, doesMore } = readInstalls(shell.command ?? "")
  if (installs.length === 0) return undefined
  const settings = yield* readSettings(process.env, options)
  const byFolder = Object.entries(Arrays.groupBy(installs, ({ folder }) => resolve(cwd, folder)))
  const parts = yield* Effect.forEach(byFolder, ([folder, own]) =>
    Effect.flatMap(expandInstalls(own, folder), (expansion) => resolveAll(expansion, folder, settings)),
  )
  const [packages, unchecked] = [parts.flatMap((part) => part.packages), parts.flatMap((part) => part.unchecked)]
  const [doubts, tampered] = [parts.flatMap((part) => part.doubts), parts.flatMap((part) => part.tampered)]
  if (packages.length + unchecked.length + doubts.length === 0) return undefined
  const report = yield* judge({ packages, unchecked }, options)
  return answerFor(report, {
    doubts,
    tampered,
    isForecast: parts.some((part) => part.isForecast),
    doesMore: doesMore || parts.some((part) => part.needsPrompt),
  })
}, Effect.scoped)

const orAsk = <A>(deciding: Effect.Effect<A, { readonly detail: string }>): Effect.Effect<A | Answer> =>
  deciding.pipe(
    Effect.timeoutOrElse({ duration: patience, orElse: () => Effect.succeed(ask([`no verdict in ${patience}`])) }),
    Effect.catch(({ detail }) => Effect.succeed(ask([detail]))),
    Effect.catchDefect((defect) => Effect.succeed(ask([Cause.pretty(Cause.die(defect))]))),
  )

/** Always exits with 0 and an answer: the agent goes ahead when a hook crashes. */
export const bridge = Effect.fnUntraced(function* (options: BridgeOptions) {
  const input = yield* Effect.cached(
    Effect.flatMap(readStandardInput(maxCallBytes), (text) =>
      Effect.mapError(Schema.decodeEffect(Schema.fromJsonString(Schema.Unknown))(text), notACall),
    ),
  )
  const host = hosts[Option.getOrUndefined(options.host) ?? hostOf(yield* Effect.orElseSucceed(input, () => undefined))]
  const answer = yield* orAsk(Effect.flatMap(input, (call) => decideCall(options, call)))
  if (answer === undefined) return yield* printJson({})
  const decision = decisionOn(host, answer.decision)
  yield* printJson(host.reply(decision, answer.reason + (decision === answer.decision ? "" : wayOnWithoutAsking)))
})
