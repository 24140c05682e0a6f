import { listenOnLoopback } from "@glacis/adapters-http/firewall/proxy/loopback"
import { forgetListings } from "@glacis/adapters-installers/caches/forget-listings"
import { getAgentPolicy, sendHeartbeat } from "@glacis/domain/firewall/endpoint/agent"
import type { DeviceServer, EnrolledDevice } from "@glacis/domain/firewall/endpoint/device"
import { listMalware } from "@glacis/domain/firewall/endpoint/malware-list"
import { serverLink } from "@glacis/domain/firewall/endpoint/server-link"
import { keepInTouch } from "@glacis/domain/firewall/endpoint/upkeep"
import { describeIncident, type Incident } from "@glacis/domain/firewall/proxy/wording"
import { Effect } from "effect"
import type { Backend } from "../../backend/backend.ts"
import { CommandFailed } from "../../command-failed.ts"
import type { Settings } from "../../settings/settings.ts"
import { version } from "../../version.ts"
import { toDomainError, verdictsFrom } from "../backend-registry.ts"
import { proxyForAnyTool } from "../local-proxy.ts"
import { keptFiles } from "./kept-files.ts"

const serverBehind = (backend: Backend): DeviceServer => ({
  ...verdictsFrom(backend).verdictSource,
  heartbeat: backend.call(sendHeartbeat, { agent_version: version }, { repeatable: true }).pipe(
    Effect.map(({ policy_version }) => policy_version),
    Effect.mapError(toDomainError),
  ),
  policy: Effect.mapError(backend.call(getAgentPolicy, {}), toDomainError),
  malwarePage: (ecosystem, after) => Effect.mapError(backend.call(listMalware, { ecosystem, after }), toDomainError),
})

export interface EndpointOptions extends Pick<EnrolledDevice, "notify"> {
  /** The server, called with `agentKey`. */
  readonly backend: Backend
  readonly agentKey: string
  readonly port: number
  readonly intervalSeconds: number
  readonly failOpen: boolean
}

/** Starts a device's proxy, which listens until the scope closes. `upkeep` must run for as long. */
export const startEndpoint = Effect.fnUntraced(function* (settings: Settings, options: EndpointOptions) {
  const { backend, agentKey, port, intervalSeconds, failOpen, notify } = options
  const device: EnrolledDevice = { server: serverBehind(backend), kept: keptFiles(settings.dataDir, agentKey), notify }
  const { main, mounts } = yield* proxyForAnyTool(settings, [])
  const link = yield* Effect.provideContext(serverLink(device), main.services)
  const onIncident = (incident: Incident) => void Effect.runFork(notify(describeIncident(incident)))
  const registry = { ...verdictsFrom(backend), verdictSource: link.verdictSource, failOpen, onIncident }
  const origin = yield* Effect.mapError(
    listenOnLoopback(registry, mounts, port),
    ({ cause }) => new CommandFailed({ detail: `Cannot listen on port ${port}: ${cause}` }),
  )
  const onChange = forgetListings(settings.environment, origin)
  return { origin, upkeep: keepInTouch(device, link, { intervalSeconds, onChange }) }
})
