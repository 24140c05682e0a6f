import { relative } from "node:path"
import { requirements } from "@glacis/adapters-formats/inventory/python/requirements.reader"
import { runChild } from "@glacis/adapters-installers/launch/child"
import { downloadVerifier } from "@glacis/adapters-upstream/firewall/installs/download-verifier"
import { resolver } from "@glacis/adapters-upstream/firewall/installs/resolver"
import { mayDownload } from "@glacis/domain/firewall/installs/guard"
import { DownloadVerifier } from "@glacis/domain/firewall/installs/locked-downloads"
import { Resolver } from "@glacis/domain/firewall/installs/resolver"
import { changedOutcomes, RunRecord } from "@glacis/domain/firewall/installs/run-outcome"
import { type LockfileCheck, type LockfilePass, vetLockfiles } from "@glacis/domain/firewall/installs/vet-lockfiles"
import { consult } from "@glacis/domain/firewall/proxy/enforcement"
import { probeOf } from "@glacis/domain/firewall/proxy/probe"
import { requestScopeOf } from "@glacis/domain/firewall/proxy/verdicts"
import { Effect } from "effect"
import type { Backend, BackendError } from "../../backend/backend.ts"
import { inventoryOf } from "../../inventory/read-files.ts"
import { verdictsFrom } from "../backend-registry.ts"
import { type Invocation, runBehindProxy } from "./guarded-child.ts"
import type { Plan } from "./plan-launch.ts"
import { readRequested } from "./requested.ts"

/** Connects a planned command to its verdicts. Gives the two steps of a run: `vet` the lockfiles, and `start` the tool. */
export const openGuard = Effect.fnUntraced(function* (
  backend: Backend,
  plan: Plan,
  invocation: Invocation,
  failOpen: boolean,
) {
  const { tool, project, indexesFor } = plan
  const { verdictSource, audit } = verdictsFrom(backend)
  const record = new RunRecord()
  const registry = { ...record.watching({ verdictSource, failOpen }), audit }
  // A lack of verdicts is reported once and now, instead of by the tool after its retries.
  const probed = yield* consult(registry, verdictSource.screen({ ...probeOf(tool.ecosystems[0]), fail_open: failOpen }))
  const requested = yield* readRequested(project, invocation.command)

  const vet = Effect.fnUntraced(function* (
    lockfiles: ReadonlyArray<string>,
    judge: LockfileCheck<BackendError>["judge"],
  ) {
    const paths = lockfiles.map((path) => relative(".", path))
    // pip takes a list of any name.
    const locked = yield* inventoryOf(paths, requirements)
    const installs = mayDownload(project.intent)
    const check = { judge, verdictSource, scope: requestScopeOf(probed), installs, failOpen, indexesFor }
    return yield* Effect.provideService(
      vetLockfiles(check, locked, requested.addressed),
      DownloadVerifier,
      downloadVerifier,
    )
  })

  const start = Effect.fnUntraced(function* ({ packages }: LockfilePass) {
    const { result: code, leftovers } = yield* runBehindProxy(invocation, plan, registry, runChild)
    const changed = changedOutcomes(record, { requested: requested.dependencies, locked: packages, failed: code !== 0 })
    return {
      code,
      caveats: [...record.caveats],
      leftovers,
      /** May ask the registries again, so the caller can say the rest first. */
      incidents: changed.pipe(
        Effect.provideService(Resolver, resolver),
        Effect.provideContext(plan.defaultMount.services),
      ),
    }
  })

  return { vet, start }
})
