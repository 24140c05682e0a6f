import { agentKeyPrefix } from "@glacis/domain/identity/devices/agent-key"
import type { Audience } from "@glacis/domain/kernel/shaping/tier"
import type { Backend, BackendError } from "@glacis/library/backend/backend"
import { databaseBackend, verdictBackend } from "@glacis/library/backend/database-backend"
import { indexBackend } from "@glacis/library/backend/index-backend"
import type { Operator } from "@glacis/library/backend/operator-backend"
import { CommandFailed } from "@glacis/library/command-failed"
import { deviceBackend } from "@glacis/library/firewall/device/device-backend"
import { type Overrides, readSettings, type Settings } from "@glacis/library/settings/settings"
import { Effect, Option, type Scope } from "effect"
import { importLater } from "../sync/import-later.ts"
import { notify } from "../terminal/output.ts"
import { withBuildContext } from "./build-context.ts"
import { credentialsFor, readConfig } from "./config-file.ts"
import { heldCredentials } from "./credentials.ts"

export type { Backend, BackendError }

export interface BackendOptions extends Overrides {
  readonly org: Option.Option<string>
  readonly tier?: Option.Option<Audience>
  /** The command cannot work without the extended fields, whatever the flag says. */
  readonly extended?: true
  /** The command wants verdicts on packages of these ecosystems, which a data directory's index can give. */
  readonly judging?: ReadonlyArray<{ readonly ecosystem: string }>
}

export const chosenOperator = ({ org, tier }: BackendOptions): Operator => ({
  org: Option.getOrUndefined(org),
  tier: tier && Option.getOrUndefined(tier),
})

const localBackend = Effect.fnUntraced(function* (given: Settings, options: BackendOptions) {
  const forced = options.extended ? [["enable_extended_fields", true] as const] : []
  const settings = {
    ...given,
    flags: { ...given.flags, environment: new Map([...given.flags.environment, ...forced]) },
  }
  const { judging } = options
  const operator = chosenOperator(options)
  if (judging === undefined || settings.databaseUrl !== undefined) return yield* databaseBackend(settings, operator)
  const openDatabase = Effect.suspend(() =>
    verdictBackend(settings, operator, (sources) => importLater(settings, sources)),
  )
  return yield* indexBackend(settings, operator, judging, openDatabase)
})

/** GLACIS_API_KEY, and what is stored for the server at this address. */
export const credentialsAt = ({ apiKey, environment }: Settings, url: string) =>
  Effect.map(readConfig(environment), (config) => heldCredentials(apiKey, credentialsFor(config, url), Date.now()))

export const openServer = Effect.fnUntraced(function* (settings: Settings, url: string) {
  const { remoteBackend } = yield* Effect.promise(() => import("./remote-backend.ts"))
  return remoteBackend(url, yield* credentialsAt(settings, url))
})

export const agentKeyAt = (settings: Settings, url: string) =>
  Effect.map(
    credentialsAt(settings, url),
    (held) => held.find(({ secret }) => secret.startsWith(agentKeyPrefix))?.secret,
  )

/** On an enrolled device, its copy of the server's data stands in while the server is out of reach. */
const openAsDevice = Effect.fnUntraced(function* (settings: Settings, url: string) {
  const server = yield* openServer(settings, url)
  const agentKey = yield* agentKeyAt(settings, url)
  return agentKey === undefined ? server : yield* deviceBackend(settings, { server, url, agentKey, notify })
})

/** GLACIS_API_URL, or else the config file's server. */
export const serverUrl = ({ apiUrl, environment }: Settings): Effect.Effect<string | undefined, CommandFailed> =>
  apiUrl === undefined ? Effect.map(readConfig(environment), ({ api_url }) => api_url) : Effect.succeed(apiUrl)

/** Undefined when the command is to use the local database. */
export const chosenServer = Effect.fnUntraced(function* (settings: Settings, options: BackendOptions) {
  const url = Option.isSome(options.dataDir) ? settings.apiUrl : yield* serverUrl(settings)
  if (url !== undefined && (Option.isSome(options.org) || Option.isSome(options.tier ?? Option.none()))) {
    return yield* new CommandFailed({ detail: "--org and --tier work on a local database; a server goes by your key" })
  }
  return url
})

export const openBackend = Effect.fnUntraced(function* (
  options: BackendOptions,
): Effect.fn.Return<Backend, BackendError, Scope.Scope> {
  const settings = yield* readSettings(process.env, options)
  const url = yield* chosenServer(settings, options)
  if (url === undefined && settings.apiKey !== undefined && Option.isNone(options.dataDir)) {
    yield* notify("warning: GLACIS_API_KEY is set without GLACIS_API_URL, so the local database and its rules are used")
  }
  const backend = yield* url === undefined ? localBackend(settings, options) : openAsDevice(settings, url)
  return withBuildContext(backend, process.env)
})
