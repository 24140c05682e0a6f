import "effect/schema/SchemaJITCompiler/enable"
import { trimCredential } from "@glacis/domain/identity/credentials/authenticate"
import { agentKeyPrefix } from "@glacis/domain/identity/devices/agent-key"
import { CommandFailed } from "@glacis/library/command-failed"
import { startEndpoint } from "@glacis/library/firewall/device/endpoint"
import type { Settings } from "@glacis/library/settings/settings"
import { Effect } from "effect"
import { credentialsFor, readConfig } from "../../backend/config-file.ts"
import { serverUrl } from "../../backend/open-backend.ts"
import { remoteBackend } from "../../backend/remote-backend.ts"
import { exitWith, notify, print } from "../../terminal/output.ts"

interface EndpointOptions {
  readonly port: number
  readonly interval: number
  readonly failOpen: boolean
}

/** To sit out a rate limit for longer would look like an outage. The package manager does the waiting instead. */
const longestWaitSeconds = 2

export const enrolment = Effect.fnUntraced(function* (settings: Settings) {
  const url = yield* serverUrl(settings)
  const given = trimCredential(settings.apiKey ?? "")
  const stored = url && credentialsFor(yield* readConfig(settings.environment), url).agent_key
  const secret = given.startsWith(agentKeyPrefix) ? given : stored
  if (url && secret) return { url, secret }
  return yield* new CommandFailed({ detail: "Endpoint mode needs this device's agent key. Run `glacis enroll` first." })
})

export const endpoint = Effect.fnUntraced(function* (settings: Settings, options: EndpointOptions) {
  const { url, secret } = yield* enrolment(settings)
  const server = remoteBackend(url, [{ kind: "agent", secret }], longestWaitSeconds)
  const { origin, upkeep } = yield* startEndpoint(settings, {
    server,
    url,
    agentKey: secret,
    port: options.port,
    intervalSeconds: options.interval,
    failOpen: options.failOpen || settings.proxyFailOpen,
    notify,
  })
  yield* print(`Glacis is listening on ${origin}, under the policy of ${url}`)
  // A signal is how a service is meant to end.
  yield* Effect.onInterrupt(upkeep, () => exitWith(0))
}, Effect.scoped)
