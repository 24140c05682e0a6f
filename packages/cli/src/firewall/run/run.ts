import { join } from "node:path"
import { listenOnLoopback } from "@glacis/adapters-http/firewall/proxy/loopback"
import type { Registry } from "@glacis/adapters-http/firewall/proxy/registry"
import type { Upstreams } from "@glacis/adapters-upstream/firewall/proxy/package-indexes"
import { consult } from "@glacis/domain/firewall/proxy/checkpoint"
import type { Incident } from "@glacis/domain/firewall/proxy/wording"
import { Effect, Layer } from "effect"
import { refreshFor } from "../../sync/refresh.ts"
import { CommandFailed, exitWith, notify } from "../../terminal/output.ts"
import { openBackend } from "../../wiring/backend.ts"
import { readSettings } from "../../wiring/settings.ts"
import { probeOf, verdictsFrom } from "../proxy/backend-registry.ts"
import { forgetListings } from "../proxy/kept-listings.ts"
import { localProxy } from "../proxy/local-proxy.ts"
import { linkedFiles, lockfilesNear, unlink } from "../proxy/lockfile-links.ts"
import { toolOf } from "../proxy/tools.ts"
import { cacheGaps, portFor, withoutCachePreference } from "./caches.ts"
import { pointedAt, runChild } from "./child.ts"
import type { RunOptions } from "./command.ts"
import { judgeLockfiles } from "./judge-lockfiles.ts"
import { type Project, readProject } from "./project.ts"
import { summarise } from "./summary.ts"

const say = (lines: Iterable<string>, prefix = ""): Effect.Effect<void> =>
  Effect.forEach(lines, (line) => notify(prefix + line), { discard: true })

/** npm and pnpm rebuild a missing lockfile from their copy of it, and Yarn 1 compares with its own. */
const copies = ["node_modules/.package-lock.json", "node_modules/.pnpm/lock.yaml", "node_modules/.yarn-integrity"]

const leaveNoAddress = (upstreams: Upstreams, origin: string, project: Project, command: ReadonlyArray<string>) =>
  Effect.suspend(() => {
    const paths = new Set([
      ...lockfilesNear(project.folder),
      ...project.projectFolders.flatMap((folder) => lockfilesNear(folder, 1)),
      ...project.projectFolders.flatMap((folder) => copies.map((name) => join(folder, name))),
      // Such as the output of `uv pip compile`.
      ...command.map((word) => word.replace(/^--[\w-]+=/, "")).filter((word) => /\.(txt|toml|lock)$/.test(word)),
    ])
    return Effect.forEach(linkedFiles(paths, origin), (file) => unlink(upstreams, file)).pipe(
      Effect.map(() => linkedFiles(paths, origin).map(({ path }) => `${path} still holds an address of the proxy`)),
      Effect.catch(({ detail }) => Effect.succeed([detail])),
    )
  })

export const run = Effect.fnUntraced(function* (options: RunOptions) {
  const { command } = options
  const settings = yield* readSettings(process.env, options)
  const tool = toolOf(command)
  const project = readProject(tool, command)
  const surroundings = { environment: process.env, tool: tool.name, projectFolders: project.projectFolders }
  const proxy = yield* localProxy(settings, tool, project.projectFolders)
  const backend = yield* openBackend({ ...options, extended: true })
  yield* backend.ifLocal(refreshFor(tool.ecosystems.map((ecosystem) => ({ ecosystem, name: "", version: "" }))))

  const [incidents, warnings]: [Array<Incident>, Set<string>] = [[], new Set()]
  const registry: Registry = {
    ...verdictsFrom(backend),
    failOpen: options.failOpen || settings.proxyFailOpen,
    onIncident: (incident) => incidents.push(incident),
    onCaveat: (caveat) => warnings.add(caveat),
  }
  // Said once and now, instead of by the tool after its retries.
  const probe = probeOf(tool.ecosystems[0] ?? "npm")
  const { exception_scope } = yield* consult(registry, registry.referee.screen(probe))

  const paths = options.skipLockfile ? [] : project.lockfiles
  const locked = yield* judgeLockfiles(backend, registry, exception_scope, paths).pipe(
    Effect.catchIf(
      (error) => registry.failOpen && error._tag === "Unavailable",
      () => Effect.undefined,
    ),
    Effect.catchTag("UnreadableFile", ({ detail }) =>
      Effect.fail(new CommandFailed({ detail: `${detail}. With --skip-lockfile, only downloads are judged.` })),
    ),
  )
  if (locked !== undefined && locked.refused.length > 0) {
    yield* say(summarise(locked.refused, command))
    yield* notify(
      `${command[0]} was not started. To remove or update what is locked, use \`glacis run --skip-lockfile\`.`,
    )
    return yield* exitWith(locked.exitCode)
  }
  const bypasses = [...proxy.bypasses, ...project.bypasses, ...(locked?.bypasses ?? [])]
  if (project.keepsUvLock) bypasses.push("uv must keep its own index to check its lockfile")
  yield* say(
    [
      ...bypasses.map((cause) => `${cause}: what comes from there bypasses Glacis, unless a lockfile pins it`),
      ...project.gaps,
      ...cacheGaps(surroundings, command),
    ],
    "glacis: warning: ",
  )

  yield* Effect.gen(function* () {
    const port = portFor(surroundings, command)
    const origin = yield* Effect.catch(listenOnLoopback(registry, port), () => listenOnLoopback(registry, 0))
    yield* forgetListings(process.env, origin)
    const code = yield* runChild(
      withoutCachePreference(surroundings, command),
      pointedAt(origin, process.env, project.keepsUvLock),
    )
    yield* exitWith(code)
    yield* forgetListings(process.env, origin)
    const leftovers = yield* leaveNoAddress(proxy.upstreams, origin, project, command)
    yield* say([...warnings, ...(locked?.warnings ?? []), ...leftovers], "glacis: warning: ")
    yield* say(summarise(incidents, code === 0 ? undefined : command))
  }).pipe(Effect.uninterruptible, Effect.provideContext(yield* Layer.build(proxy.layer)))
}, Effect.scoped)
