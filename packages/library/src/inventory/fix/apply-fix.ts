import { delimiter, dirname, resolve } from "node:path"
import { runQuietly } from "@glacis/adapters-installers/fix/run-quietly"
import type { Launch } from "@glacis/adapters-installers/launch/redirect"
import { openScratch } from "@glacis/adapters-installers/launch/scratch"
import { isProxied } from "@glacis/domain/firewall/proxy/ecosystems"
import { steered } from "@glacis/domain/firewall/proxy/steer"
import { roleUnder } from "@glacis/domain/inventory/fix/steering"
import { addedTo } from "@glacis/domain/inventory/fix/tree"
import type { Environment } from "@glacis/domain/kernel/environment"
import { Effect } from "effect"
import type { Backend } from "../../backend/backend.ts"
import { CommandFailed } from "../../command-failed.ts"
import { verdictsFrom } from "../../firewall/backend-registry.ts"
import { runBehindProxy } from "../../firewall/run/guarded-child.ts"
import type { Settings } from "../../settings/settings.ts"
import { proxyFor } from "./catalogues.ts"
import type { PlannedFix } from "./plan-fixes.ts"
import { rewrite, textOf } from "./project-files.ts"

export interface ApplyOptions {
  readonly settings: Settings
  readonly onCommand?: (file: string, program: string) => void
}

/** The proxy and the fix each give Poetry a plugin, so their search paths are joined. */
const withVariables = (ofProxy: Environment, own: Environment): Environment => ({
  ...ofProxy,
  ...own,
  // No script runs, so the shims that guard what scripts install are left out.
  PATH: process.env.PATH,
  ...(own.PYTHONPATH && { PYTHONPATH: [own.PYTHONPATH, ofProxy.PYTHONPATH].filter(Boolean).join(delimiter) }),
})

/** Every file that applying a plan may change. */
export const filesOf = ({ target, plan }: PlannedFix): ReadonlyArray<string> => [
  ...target.scanned,
  ...target.written,
  ...plan.changes.flatMap(target.editsFor).map(({ file }) => file),
]

/** Edits the manifests, and has the project's own tool renew the lockfile. */
export const applyFix = Effect.fnUntraced(function* (
  backend: Backend,
  { target, plan }: PlannedFix,
  { settings, onCommand }: ApplyOptions,
) {
  const { project, renewer } = target
  for (const { file, apply } of plan.changes.flatMap(target.editsFor)) yield* rewrite(file, apply)
  if (renewer === undefined) return
  const folder = dirname(resolve(project.file))
  const { verdictSource, audit } = verdictsFrom(backend)
  const registry = { verdictSource: steered(verdictSource, roleUnder(project, plan)), audit, failOpen: false }

  const behindProxy = Effect.fnUntraced(function* ({ command, variables }: Launch) {
    const proxy = yield* proxyFor(settings, command, folder)
    const start = (launch: Launch) =>
      runQuietly({ ...launch, variables: withVariables(launch.variables, variables) }, folder)
    const { leftovers } = yield* runBehindProxy({ command, nestedFlags: [] }, proxy, registry, start)
    if (leftovers[0] !== undefined) return yield* new CommandFailed({ detail: leftovers[0] })
  }, Effect.scoped)

  const renewal = {
    folder,
    changes: plan.changes,
    added: addedTo(project.tree, plan.tree),
    readLockfile: () => textOf(project.file),
    scratch: yield* openScratch,
  }
  onCommand?.(project.file, renewer.program)
  for (const launch of renewer.commands(renewal))
    yield* isProxied(project.ecosystem) ? behindProxy(launch) : runQuietly(launch, folder)
}, Effect.scoped)
