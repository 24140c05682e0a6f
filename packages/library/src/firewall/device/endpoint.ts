import { listenOnLoopback } from "@glacis/adapters-http/firewall/proxy/loopback"
import { forgetListings } from "@glacis/adapters-installers/caches/forget-listings"
import { sendHeartbeat } from "@glacis/domain/firewall/endpoint/agent"
import { keepInTouch } from "@glacis/domain/firewall/endpoint/upkeep"
import type { PackageVerdicts, VerdictSource } from "@glacis/domain/firewall/proxy/verdicts"
import { describeIncident, type Incident } from "@glacis/domain/firewall/proxy/wording"
import { Effect } from "effect"
import { CommandFailed } from "../../command-failed.ts"
import type { Settings } from "../../settings/settings.ts"
import { version } from "../../version.ts"
import { verdictsFrom } from "../backend-registry.ts"
import { proxyForAnyTool } from "../local-proxy.ts"
import { catchUp } from "./catch-up.ts"
import { awayNotice, type Enrolment, inTime, openDevice } from "./device-backend.ts"

export interface EndpointOptions extends Enrolment {
  readonly port: number
  readonly intervalSeconds: number
  readonly failOpen: boolean
}

/** Starts a device's proxy, which listens until the scope closes. `upkeep` must run for as long. */
export const startEndpoint = Effect.fnUntraced(function* (settings: Settings, options: EndpointOptions) {
  const { server, port, intervalSeconds, failOpen, notify } = options
  const { backend, link, folders, wake } = yield* openDevice(settings, options)
  const { mounts } = yield* proxyForAnyTool(settings, [])
  const { verdictSource: unmarked, audit } = verdictsFrom(backend)
  // Whoever installs does not see the service's log.
  const withNotice = (verdicts: PackageVerdicts): PackageVerdicts =>
    link.isOnline()
      ? verdicts
      : { ...verdicts, caveat: [awayNotice(folders), verdicts.caveat].filter(Boolean).join("; ") || null }
  const verdictSource: VerdictSource = {
    screen: (query) => Effect.map(unmarked.screen(query), withNotice),
    admit: (query) => Effect.map(unmarked.admit(query), withNotice),
  }
  const onIncident = (incident: Incident) => void Effect.runFork(notify(describeIncident(incident)))
  const origin = yield* Effect.mapError(
    listenOnLoopback({ verdictSource, audit, failOpen, onIncident }, mounts, port),
    ({ cause }) => new CommandFailed({ detail: `Cannot listen on port ${port}: ${cause}` }),
  )
  const upkeep = keepInTouch({
    intervalSeconds,
    isOnline: link.isOnline,
    heartbeat: link.check(inTime(server.call(sendHeartbeat, { agent_version: version }, { repeatable: true }))),
    catchUp: catchUp(server, folders, { mayDownload: true }),
    wake,
    onChange: forgetListings(settings.environment, origin),
    notify,
  })
  return { origin, upkeep }
})
