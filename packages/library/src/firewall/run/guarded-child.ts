import { existsSync } from "node:fs"
import { join } from "node:path"
import { listenOnLoopback } from "@glacis/adapters-http/firewall/proxy/loopback"
import type { Registry } from "@glacis/adapters-http/firewall/proxy/registry"
import { forgetListings } from "@glacis/adapters-installers/caches/forget-listings"
import { portFor } from "@glacis/adapters-installers/caches/offline-modes"
import { runChild } from "@glacis/adapters-installers/launch/child"
import { shimVariables } from "@glacis/adapters-installers/launch/nested"
import { addressesAt } from "@glacis/adapters-installers/launch/proxy-addresses"
import type { Launch, Pointing } from "@glacis/adapters-installers/launch/redirect"
import { openScratch } from "@glacis/adapters-installers/launch/scratch"
import { leaveNoAddress } from "@glacis/adapters-installers/lockfiles/leave-no-address"
import { keepIndexTables } from "@glacis/adapters-installers/python/redirect-uv"
import { Effect } from "effect"
import { upstreamAddress } from "../upstream-address.ts"
import type { Plan } from "./plan-launch.ts"

export interface Invocation {
  readonly command: ReadonlyArray<string>
  /** The flags with which a nested `glacis run` does as this one does. */
  readonly nestedFlags: ReadonlyArray<string>
}

/** For a command that talks to the registry itself. What its scripts install is guarded all the same. */
export const runUnproxied = Effect.fnUntraced(function* (invocation: Invocation) {
  const outer = { scratch: yield* openScratch, marks: [], flags: invocation.nestedFlags, replaced: {} }
  return yield* runChild({ command: invocation.command, variables: shimVariables(process.env, outer) })
}, Effect.uninterruptible)

/** Gives what `start` does, such as the tool's exit code, and warnings about the files that the tool leaves. */
export const runBehindProxy = Effect.fnUntraced(function* <A, E>(
  invocation: Invocation,
  plan: Plan,
  registry: Registry,
  start: (launch: Launch) => Effect.Effect<A, E>,
) {
  const { project } = plan
  const { surroundings } = project
  const { mounts } = plan.proxy
  const scratch = yield* openScratch
  const listen = (port: number) => listenOnLoopback(registry, mounts, port)
  const origin = yield* Effect.catch(listen(portFor(surroundings, invocation.command)), () => listen(0))
  const pointing: Pointing = {
    surroundings,
    scratch,
    ...addressesAt(origin),
  }
  const { command, variables } = plan.launch(pointing)
  const replaced = {
    ...Object.fromEntries(Object.keys(variables).map((name) => [name, process.env[name]])),
    // npm hands its flags down to its scripts.
    ...(plan.ownDefault && { npm_config_registry: plan.ownDefault.written }),
  }
  const shims = shimVariables(process.env, { scratch, marks: [`${origin}/`], flags: invocation.nestedFlags, replaced })
  const pyproject = surroundings.projectFolders.map((folder) => join(folder, "pyproject.toml")).find(existsSync)
  const mendManifest =
    surroundings.tool === "uv" && pyproject ? keepIndexTables(pyproject, pointing, project) : Effect.void

  yield* forgetListings(process.env, origin)
  const result = yield* start({ command, variables: { ...variables, ...shims } })
  yield* forgetListings(process.env, origin)
  // If that fails, the next step says which file still holds an address.
  yield* Effect.ignore(mendManifest)
  return {
    result,
    leftovers: yield* leaveNoAddress((link) => upstreamAddress(mounts, link), origin, project, invocation.command),
  }
})
