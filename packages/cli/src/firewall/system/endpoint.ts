import "effect/schema/SchemaJITCompiler/enable"
import { listenOnLoopback } from "@glacis/adapters-http/firewall/proxy/loopback"
import { npmPath } from "@glacis/adapters-http/firewall/proxy/paths"
import { forgetListings } from "@glacis/adapters-installers/caches/forget-listings"
import { deviceProxy } from "@glacis/adapters-installers/system/plan-settings"
import { serverLink } from "@glacis/domain/firewall/endpoint/server-link"
import { upkeep } from "@glacis/domain/firewall/endpoint/upkeep"
import { describeIncident, type Incident } from "@glacis/domain/firewall/proxy/wording"
import { trimCredential } from "@glacis/domain/identity/credentials/authenticate"
import { agentKeyPrefix } from "@glacis/domain/identity/devices/agent-key"
import { CommandFailed } from "@glacis/library/command-failed"
import { verdictsFrom } from "@glacis/library/firewall/backend-registry"
import { keptFiles } from "@glacis/library/firewall/device/kept-files"
import type { Settings } from "@glacis/library/settings/settings"
import { Duration, Effect } from "effect"
import { credentialsFor, readConfig } from "../../backend/config-file.ts"
import { serverUrl } from "../../backend/open-backend.ts"
import { remoteBackend } from "../../backend/remote-backend.ts"
import { exitWith, notify, print } from "../../terminal/output.ts"

interface EndpointOptions {
  readonly port: number
  readonly interval: number
  readonly failOpen: boolean
}

const secondsWhileAway = 10

/** To sit out a rate limit for longer would look like an outage. The package manager does the waiting instead. */
const longestWaitSeconds = 2

const enrolment = Effect.fnUntraced(function* (settings: Settings) {
  const url = yield* serverUrl(settings)
  const given = trimCredential(settings.apiKey ?? "")
  const stored = url && credentialsFor(yield* readConfig(settings.environment), url).agent_key
  const secret = given.startsWith(agentKeyPrefix) ? given : stored
  if (url && secret) return { url, secret }
  return yield* new CommandFailed({ detail: "Endpoint mode needs this device's agent key. Run `glacis enroll` first." })
})

export const endpoint = Effect.fnUntraced(function* (settings: Settings, options: EndpointOptions) {
  const { url, secret } = yield* enrolment(settings)
  const backend = remoteBackend(url, [{ kind: "agent", secret }], longestWaitSeconds)
  const kept = keptFiles(settings.dataDir, secret)
  const { main, mounts } = yield* deviceProxy(settings)

  yield* Effect.gen(function* () {
    const { verdictSource, audit } = verdictsFrom(backend)
    const link = yield* serverLink(verdictSource, kept)
    const failOpen = options.failOpen || settings.proxyFailOpen
    const onIncident = (incident: Incident) => void Effect.runFork(notify(describeIncident(incident)))
    const origin = yield* listenOnLoopback(
      { verdictSource: link.verdictSource, audit, failOpen, onIncident },
      mounts,
      options.port,
    ).pipe(
      Effect.mapError(({ cause }) => new CommandFailed({ detail: `Cannot listen on port ${options.port}: ${cause}` })),
    )
    yield* print(`Glacis is listening on ${origin}, under the policy of ${url}`)

    const { heartbeat, refreshMalware } = upkeep(backend, kept, forgetListings(settings.environment, origin + npmPath))
    const pause = () => Duration.seconds(Math.min(options.interval, link.isAway() ? secondsWhileAway : Infinity))
    const round = Effect.gen(function* () {
      yield* link.check(heartbeat)
      if (!link.isAway())
        yield* Effect.catch(refreshMalware, ({ detail }) =>
          notify(`warning: the malware list is not renewed: ${detail}`),
        )
      yield* Effect.sleep(pause())
    })
    // A signal is how a service is meant to end.
    yield* Effect.onInterrupt(Effect.forever(round), () => exitWith(0))
  }).pipe(Effect.provideContext(main.services))
}, Effect.scoped)
