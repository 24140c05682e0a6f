import { type ServerSettings, serverLayer } from "@glacis/adapters-http/server/server"
import { FlagStore } from "@glacis/domain/kernel/access/flags"
import type { Environment } from "@glacis/domain/kernel/environment"
import { InternalSettings, modeOf } from "@glacis/domain/kernel/internal/settings"
import { PublicUrl } from "@glacis/domain/kernel/public-url"
import { InternalKeyStore } from "@glacis/domain/surfaces/internal/key-store"
import { CommandFailed } from "@glacis/library/command-failed"
import { setting } from "@glacis/library/settings/settings"
import { Context, Effect, Layer } from "effect"
import { HttpServer } from "effect/http"
import { withTools } from "../mcp/wiring.ts"
import { print } from "../terminal/output.ts"

const portSetting = setting("a port", (text) =>
  /^\d+$/.test(text) && Number(text) <= 65_535 ? Number(text) : undefined,
)

const open = (settings: ServerSettings) =>
  Layer.build(withTools(serverLayer(settings))).pipe(
    Effect.map((server) => ({
      server,
      url: HttpServer.formatAddress(Context.get(server, HttpServer.HttpServer).address),
    })),
    Effect.mapError(
      ({ cause }) => new CommandFailed({ detail: `Cannot listen on ${settings.host}:${settings.port}: ${cause}` }),
    ),
  )

const warnIfUnrestricted = Effect.gen(function* () {
  const settings = yield* InternalSettings
  const flagStore = yield* FlagStore
  const { enabled } = yield* flagStore.current
  const [isUnset, monitors] = [settings.system.ips.length === 0, modeOf(settings) === "monitor"]
  if (!enabled.has("int_api_enabled") || !(isUnset || monitors)) return
  const internalKeyStore = yield* InternalKeyStore
  if (settings.sharedKey === undefined && !(yield* internalKeyStore.anyLive)) return
  const why = monitors ? "INT_IP_ALLOWLIST_MODE is monitor" : "INT_IP_ALLOWLIST is not set"
  yield* Effect.logWarning(`The internal plane takes its keys from any address: ${why}`)
})

/** Opens one listener, or with GLACIS_INTERNAL_PORT one for each plane. Gives the public one. */
export const listen = Effect.fnUntraced(function* (settings: ServerSettings, environment: Environment) {
  yield* warnIfUnrestricted
  const port = yield* portSetting(environment, "GLACIS_INTERNAL_PORT")
  if (port === undefined) return yield* open(settings)
  const host = environment.GLACIS_INTERNAL_HOST || settings.host
  const listener = yield* open({ ...settings, plane: "public" })
  const publicUrlAt = (): string => Context.get(listener.server, PublicUrl)
  const internal = yield* open({ ...settings, host, port, publicUrlAt, plane: "internal" })
  yield* print(`The internal plane is at ${internal.url}`)
  return listener
})
