import { accessSync, constants, mkdirSync } from "node:fs"
import { hostname, platform } from "node:os"
import { dirname } from "node:path"
import { configPath } from "@glacis/adapters-installers/settings/config-path"
import { enrollDevice } from "@glacis/domain/firewall/endpoint/enroll"
import { CommandFailed } from "@glacis/library/command-failed"
import { deliverJournal } from "@glacis/library/firewall/device/catch-up"
import { deviceFolders, removeCopy } from "@glacis/library/firewall/device/kept-copy"
import { readSettings, type Settings, urlSetting } from "@glacis/library/settings/settings"
import { version } from "@glacis/library/version"
import { Effect, Option } from "effect"
import { Command, Flag } from "effect/cli"
import { credentialsFor, readConfig, storeCredentials } from "../backend/config-file.ts"
import { switchFlag } from "../backend/flags.ts"
import { openServer, serverUrl } from "../backend/open-backend.ts"
import { notify, print, printable } from "../terminal/output.ts"
import { refreshCopy } from "./system/refresh.ts"

const textFlag = (name: string, description: string) =>
  Flag.String(name).pipe(Flag.withDescription(description), Flag.optional, Flag.map(Option.getOrUndefined))

const flags = {
  url: textFlag("url", "The server; by default GLACIS_API_URL"),
  token: textFlag("bootstrap-token", "An enrollment token; or set GLACIS_BOOTSTRAP_TOKEN. Without one, GLACIS_API_KEY"),
  team: textFlag("team", "The id of the team whose allowlist the device follows, unless the token names one"),
  deviceId: textFlag("device-id", "A UUID of your own for the device"),
  hostname: textFlag("hostname", "The name that admins see"),
  force: switchFlag("force", "Enroll again, and revoke the earlier enrollment"),
  skipDownload: switchFlag("skip-download", "Do not download the data to judge by while the server is out of reach"),
}

/** A token stands alone: a stale key sent beside it would be refused. */
const connect = (settings: Settings, url: string, withToken: boolean) =>
  withToken
    ? Effect.promise(() => import("../backend/remote-backend.ts").then(({ remoteBackend }) => remoteBackend(url, [])))
    : openServer(settings, url)

/** Checked first, because a token works once and its key is shown once. */
const requireWritable = (folder: string): Effect.Effect<void, CommandFailed> =>
  Effect.try({
    try: () => {
      mkdirSync(folder, { recursive: true, mode: 0o700 })
      accessSync(folder, constants.W_OK)
    },
    catch: (error) => new CommandFailed({ detail: `Cannot store a key in ${folder}: ${error}` }),
  })

export const enrollCommand = Command.make(
  "enroll",
  flags,
  Effect.fnUntraced(function* (options) {
    const settings = yield* readSettings(process.env, { dataDir: Option.none(), preset: Option.none() })
    const { environment } = settings
    const url = (yield* urlSetting({ "--url": options.url }, "--url")) ?? (yield* serverUrl(settings))
    if (url === undefined) return yield* new CommandFailed({ detail: "Name the server with --url or GLACIS_API_URL" })

    const { device_id: enrolled, agent_key } = credentialsFor(yield* readConfig(environment), url)
    if (enrolled !== undefined && !options.force) {
      return yield* new CommandFailed({ detail: `This device is enrolled as ${enrolled}. --force enrolls it again.` })
    }
    yield* requireWritable(dirname(configPath(environment)))

    const former = agent_key === undefined ? undefined : deviceFolders(settings.dataDir, agent_key)
    // Only the earlier key can deliver what was judged under it.
    if (former !== undefined) yield* Effect.ignore(deliverJournal(yield* openServer(settings, url), former))

    const token = options.token ?? (environment.GLACIS_BOOTSTRAP_TOKEN || null)
    const backend = yield* connect(settings, url, token !== null)
    const { device_id, api_key } = yield* backend.call(enrollDevice, {
      device_id: options.deviceId ?? null,
      hostname: options.hostname ?? hostname(),
      platform: platform(),
      agent_version: version,
      team_id: options.team ?? null,
      bootstrap_token: token,
      replaces_key: agent_key ?? null,
    })
    const path = yield* storeCredentials(environment, url, { agent_key: api_key, device_id })
    yield* print(printable(`Enrolled as device ${device_id}. Its key is in ${path}.`))
    if (former !== undefined) yield* removeCopy(former)
    if (options.skipDownload) return
    yield* Effect.catch(refreshCopy(settings, url, api_key), ({ detail }) =>
      notify(`warning: run \`glacis system refresh\`, or this device cannot judge without its server. ${detail}`),
    )
  }, Effect.scoped),
).pipe(Command.withDescription("Enroll this device with a server"))
