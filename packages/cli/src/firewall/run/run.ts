import { resolve } from "node:path"
import { leaveOuterRun } from "@glacis/adapters-installers/launch/nested"
import { readProject } from "@glacis/adapters-installers/project/project"
import { checkUvLock } from "@glacis/adapters-installers/python/redirect-uv"
import { toolOf } from "@glacis/adapters-installers/tools"
import { refusesBypasses } from "@glacis/domain/firewall/installs/guard"
import { exitCodes } from "@glacis/domain/inventory/scan"
import { CommandFailed } from "@glacis/library/command-failed"
import { openGuard } from "@glacis/library/firewall/run/guard"
import { runUnproxied } from "@glacis/library/firewall/run/guarded-child"
import { planLaunch } from "@glacis/library/firewall/run/plan-launch"
import { readSettings } from "@glacis/library/settings/settings"
import { Effect, Option } from "effect"
import { openBackend } from "../../backend/open-backend.ts"
import { refreshFor } from "../../sync/refresh.ts"
import { exitWith, notify } from "../../terminal/output.ts"
import { evaluateAll } from "../evaluate-all.ts"
import type { RunOptions } from "./flags.ts"
import { refusalLines, warningLines } from "./lockfile-text.ts"
import { summarise } from "./summary.ts"

const say = (lines: Iterable<string>, prefix = ""): Effect.Effect<void> =>
  Effect.forEach(lines, (line) => notify(prefix + line), { discard: true })

const nestedFlagsOf = ({ failOpen, skipLockfile, dataDir, preset, org }: RunOptions): ReadonlyArray<string> => [
  ...(failOpen ? ["--fail-open"] : []),
  ...(skipLockfile ? ["--skip-lockfile"] : []),
  ...Option.toArray(dataDir).map((folder) => `--data-dir=${resolve(folder)}`),
  ...Option.toArray(preset).map((name) => `--preset=${name}`),
  ...Option.toArray(org).map((name) => `--org=${name}`),
]

export const run = Effect.fnUntraced(function* (options: RunOptions) {
  leaveOuterRun(process.env)
  const { command } = options
  const invocation = { command, nestedFlags: nestedFlagsOf(options) }
  const settings = yield* readSettings(process.env, options)
  const failOpen = options.failOpen || settings.proxyFailOpen
  const tool = toolOf(command)
  const project = readProject(tool, command)
  if (project.intent === "account") return yield* exitWith(yield* runUnproxied(invocation))

  const plan = yield* planLaunch(settings, tool, project, command)
  if (refusesBypasses(plan.unguardable, failOpen)) {
    yield* say(plan.unguardable, "glacis: cannot guard this command: ")
    yield* notify(`${command[0]} was not started. To run it all the same, use \`glacis run --fail-open\`.`)
    return yield* exitWith(exitCodes.couldNotRun)
  }
  yield* say(plan.unguardable, "glacis: warning: failing open, so some downloads bypass Glacis: ")

  const judging = tool.ecosystems.map((ecosystem) => ({ ecosystem }))
  const backend = yield* openBackend({ ...options, extended: true, judging })
  yield* backend.ifLocal(refreshFor(judging))
  const guard = yield* openGuard(backend, plan, invocation, failOpen)
  const locked = yield* guard
    .vet(options.skipLockfile ? [] : project.lockfiles, (inventory, purpose) =>
      // Without the graphs, `dev` and `direct` are unknown here as they are at the proxy, and loosen no rule.
      Effect.map(evaluateAll(backend, { ...inventory, graphs: [] }, failOpen, purpose), ({ report }) => report),
    )
    .pipe(
      Effect.catchTag("UnreadableFile", ({ detail }) =>
        Effect.fail(new CommandFailed({ detail: `${detail}. With --skip-lockfile, only downloads are judged.` })),
      ),
    )
  if (locked.kind === "refused") {
    yield* say(refusalLines(locked))
    yield* notify(
      `${command[0]} was not started. To remove or update what is locked, use \`glacis run --skip-lockfile\`.`,
    )
    return yield* exitWith(locked.exitCode)
  }
  if (tool.name === "uv" && !(yield* checkUvLock(project, command, plan.flags))) return

  // A signal goes to the tool, and what it leaves is still cleaned up and reported.
  yield* Effect.gen(function* () {
    const { code, caveats, leftovers, incidents } = yield* guard.start(locked)
    yield* exitWith(code)
    yield* say([...caveats, ...warningLines(locked), ...leftovers], "glacis: warning: ")
    yield* say(summarise(yield* incidents, code !== 0))
  }).pipe(Effect.uninterruptible)
}, Effect.scoped)
