import { existsSync, statSync } from "node:fs"
import { configPath } from "@glacis/adapters-installers/settings/config-path"
import { exitCodes } from "@glacis/domain/inventory/scan"
import { plural } from "@glacis/domain/kernel/text"
import { getStatus } from "@glacis/domain/surfaces/sync/get-status"
import { checkData } from "@glacis/domain/sync/data-checks"
import type { Check } from "@glacis/domain/sync/doctor-check"
import { type Overrides, readSettings } from "@glacis/library/settings/settings"
import { Effect } from "effect"
import { Command } from "effect/cli"
import { jsonFlag, operatorFlags, switchFlag } from "../backend/flags.ts"
import { type Backend, type BackendError, openBackend } from "../backend/open-backend.ts"
import { exitWith, print, printJson } from "../terminal/output.ts"
import { table } from "../terminal/table.ts"
import { checkCopy } from "./check-copy.ts"
import { evaluateAll } from "./evaluate-all.ts"

const styles = { ok: "green", warning: "yellow", failed: "red" } as const

interface Failure {
  readonly detail: string
}

const failed =
  (check: string) =>
  ({ detail }: Failure): Effect.Effect<ReadonlyArray<Check>> =>
    Effect.succeed([{ check, state: "failed", detail }])

const checkConfig = (path: string): Check => {
  if (!existsSync(path)) return { check: "config", state: "ok", detail: `none at ${path}` }
  const exposed = process.platform !== "win32" && (statSync(path).mode & 0o077) !== 0
  return exposed
    ? { check: "config", state: "warning", detail: `others can read ${path}; give it mode 600` }
    : { check: "config", state: "ok", detail: path }
}

/** A real verdict proves the credential, the flags, the data and the registry in one go. */
const probe = { ecosystem: "npm", name: "ms", version: "2.1.3", files: [] }

const checkFirewall = Effect.fnUntraced(function* (
  backend: Backend,
): Effect.fn.Return<ReadonlyArray<Check>, BackendError> {
  const { report } = yield* evaluateAll(backend, { packages: [probe], unchecked: [] })
  const caller =
    backend.server === undefined ? "the operator" : backend.server.enrolled ? "this device" : "your credential"
  const firewall: Check = { check: "firewall", state: "ok", detail: `gives verdicts to ${caller}` }
  if (backend.server === undefined) return [firewall]
  const cause = report.gaps.find(({ code }) => code === "unknown_fact")?.reason ?? "ages and licences are unknown"
  const detail = `the server has no facts from npm: ${cause}. \`glacis doctor\` on the server says more.`
  return [
    firewall,
    report.results[0]?.trust_context.registry === undefined
      ? { check: "registry", state: "warning", detail }
      : { check: "registry", state: "ok", detail: "has facts from npm" },
  ]
})

/** A server fetches over its own network, which cannot be tried from here. */
const checkNetwork = Effect.fnUntraced(function* (backend: Backend, options: Overrides) {
  const settings = yield* readSettings(process.env, options)
  const checks: Array<Check> = []
  const { checkUpstreams } = yield* Effect.promise(() => import("../sync/upstream-checks.ts"))
  yield* backend.ifLocal(Effect.map(checkUpstreams(settings), (found) => void checks.push(...found)))
  return checks
})

const checkBackend = Effect.fnUntraced(function* (
  backend: Backend,
  options: Overrides,
): Effect.fn.Return<ReadonlyArray<Check>, BackendError> {
  // First, since a local verdict fetches the feeds that are due.
  const firewall = yield* Effect.catch(checkFirewall(backend), failed("firewall"))
  const { sources } = yield* backend.call(getStatus, {})
  const synced = plural(sources.filter(({ last_success }) => last_success !== null).length, "source")
  return [
    { check: "backend", state: "ok", detail: `${backend.server?.url ?? "the local database"}, with ${synced} synced` },
    ...checkData(sources),
    ...firewall,
    ...(yield* checkNetwork(backend, options)),
  ]
})

const checkProject = Effect.fnUntraced(function* (
  options: Overrides & { readonly fix: boolean },
): Effect.fn.Return<ReadonlyArray<Check>, Failure> {
  const { checkLockfiles } = yield* Effect.promise(() => import("./check-lockfiles.ts"))
  const { checkProjectFiles } = yield* Effect.promise(() => import("../inventory/check-project.ts"))
  const { files, problems: unread } = yield* checkProjectFiles
  const { count, problems: linked } = yield* checkLockfiles(files, options)
  const problems = [...linked, ...unread]
  if (problems.length > 0) return problems.map((detail) => ({ check: "lockfile", state: "warning", detail }))
  return count === 0 ? [] : [{ check: "lockfile", state: "ok", detail: `no proxy address in ${plural(count, "file")}` }]
})

export const doctorCommand = Command.make(
  "doctor",
  {
    ...operatorFlags,
    json: jsonFlag,
    fix: switchFlag("fix", "Put the upstream's addresses in the place of a proxy's in lockfiles"),
  },
  Effect.fnUntraced(function* (options) {
    const rest = yield* openBackend(options).pipe(
      Effect.flatMap((backend) => checkBackend(backend, options)),
      // Closing it renews a device's copy, which is checked next.
      Effect.scoped,
      Effect.catch(failed("backend")),
    )
    // Whatever keeps the settings from being read has failed the check above.
    const copy = yield* Effect.orElseSucceed(checkCopy(options), () => [])
    const lockfiles = yield* Effect.catch(checkProject(options), failed("lockfile"))
    const checks = [checkConfig(configPath(process.env)), ...rest, ...copy, ...lockfiles]
    const ok = checks.every(({ state }) => state !== "failed")
    const rows = checks.map(({ check, state, detail }) => [{ text: state, style: styles[state] }, check, detail])
    yield* options.json ? printJson({ ok, checks }) : print(table(rows))
    yield* exitWith(ok ? exitCodes.passed : exitCodes.couldNotRun)
  }),
).pipe(
  Command.withDescription(
    "Check the settings, the server, the credential, the data, the feeds, the registries and this folder's lockfiles",
  ),
)
