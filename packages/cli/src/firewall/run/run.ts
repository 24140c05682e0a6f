import type { Registry } from "@glacis/adapters-http/firewall/proxy/registry"
import { leaveOuterRun } from "@glacis/adapters-installers/launch/nested"
import { readProject } from "@glacis/adapters-installers/project/project"
import { checkUvLock } from "@glacis/adapters-installers/python/redirect-uv"
import { toolOf } from "@glacis/adapters-installers/tools"
import { mayDownload, refusesBypasses } from "@glacis/domain/firewall/installs/guard"
import { changedOutcomes, Hearing } from "@glacis/domain/firewall/installs/run-outcome"
import { judgeLockfiles } from "@glacis/domain/firewall/installs/vet-lockfiles"
import { consult } from "@glacis/domain/firewall/proxy/enforcement"
import { probeOf } from "@glacis/domain/firewall/proxy/probe"
import { requestScopeOf } from "@glacis/domain/firewall/proxy/verdicts"
import { exitCodes } from "@glacis/domain/inventory/scan"
import { CommandFailed } from "@glacis/library/command-failed"
import { verdictsFrom } from "@glacis/library/firewall/backend-registry"
import { runBehindProxy, runUnproxied } from "@glacis/library/firewall/run/guarded-child"
import { planLaunch } from "@glacis/library/firewall/run/plan-launch"
import { readRequested } from "@glacis/library/firewall/run/requested"
import { readSettings } from "@glacis/library/settings/settings"
import { Effect } from "effect"
import { openBackend } from "../../backend/open-backend.ts"
import { refreshFor } from "../../sync/refresh.ts"
import { exitWith, notify } from "../../terminal/output.ts"
import type { RunOptions } from "./flags.ts"
import { summarise } from "./summary.ts"

const say = (lines: Iterable<string>, prefix = ""): Effect.Effect<void> =>
  Effect.forEach(lines, (line) => notify(prefix + line), { discard: true })

export const run = Effect.fnUntraced(function* (options: RunOptions) {
  leaveOuterRun(process.env)
  const { command } = options
  const settings = yield* readSettings(process.env, options)
  const failOpen = options.failOpen || settings.proxyFailOpen
  const tool = toolOf(command)
  const project = readProject(tool, command)
  if (project.intent === "account") return yield* exitWith(yield* runUnproxied(options))

  const plan = yield* planLaunch(settings, tool, project, command)
  if (refusesBypasses(plan.unguardable, failOpen)) {
    yield* say(plan.unguardable, "glacis: cannot guard this command: ")
    yield* notify(`${command[0]} was not started. To run it all the same, use \`glacis run --fail-open\`.`)
    return yield* exitWith(exitCodes.couldNotRun)
  }
  yield* say(plan.unguardable, "glacis: warning: failing open, so some downloads bypass Glacis: ")

  const backend = yield* openBackend({ ...options, extended: true })
  yield* backend.ifLocal(refreshFor(tool.ecosystems.map((ecosystem) => ({ ecosystem, name: "", version: "" }))))
  const [hearing, caveats] = [new Hearing(), new Set<string>()]
  const { verdictSource, audit } = verdictsFrom(backend)
  const registry: Registry = {
    verdictSource: {
      ...verdictSource,
      screen: (query) => Effect.tap(verdictSource.screen(query), () => Effect.sync(() => hearing.noteListing(query))),
    },
    audit,
    failOpen,
    onIncident: (incident) => hearing.incidents.push(incident),
    onCaveat: (caveat) => caveats.add(caveat),
  }
  // Said once and now, instead of by the tool after its retries.
  const probed = yield* consult(
    registry,
    verdictSource.screen({ ...probeOf(tool.ecosystems[0] ?? "npm"), fail_open: failOpen }),
  )

  const requested = yield* readRequested(project, command)
  const installs = mayDownload(project.intent)
  const check = {
    backend,
    enforcement: { verdictSource, failOpen },
    scope: requestScopeOf(probed),
    installs,
    mountsFor: plan.mountsFor,
  }
  const locked = yield* judgeLockfiles(check, options.skipLockfile ? [] : project.lockfiles, requested.addressed).pipe(
    Effect.catchIf(
      (error) => failOpen && error._tag === "Unavailable",
      () => Effect.undefined,
    ),
    Effect.catchTag("UnreadableFile", ({ detail }) =>
      Effect.fail(new CommandFailed({ detail: `${detail}. With --skip-lockfile, only downloads are judged.` })),
    ),
  )
  if (locked?.exitCode !== undefined) {
    yield* say(locked.refusals)
    yield* notify(
      `${command[0]} was not started. To remove or update what is locked, use \`glacis run --skip-lockfile\`.`,
    )
    return yield* exitWith(locked.exitCode)
  }
  if (tool.name === "uv" && !(yield* checkUvLock(project, command, plan.flags))) return

  yield* Effect.gen(function* () {
    const { code, leftovers } = yield* runBehindProxy(options, project, plan, registry)
    yield* exitWith(code)
    yield* say([...caveats, ...(locked?.warnings ?? []), ...leftovers], "glacis: warning: ")
    const pins = (locked?.packages ?? []).flatMap(({ ecosystem, name, version }) =>
      ecosystem === "PyPI" ? [{ ecosystem, name, range: `==${version}` } as const] : [],
    )
    const changed = changedOutcomes(hearing, [...requested.dependencies, ...pins], code !== 0)
    yield* say(summarise(yield* Effect.provideContext(changed, plan.defaultMount.services), code !== 0))
  }).pipe(Effect.uninterruptible)
}, Effect.scoped)
