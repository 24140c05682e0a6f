import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"
import { configPath } from "@glacis/adapters-installers/settings/config-path"
import { decodeText } from "@glacis/domain/kernel/decode-text"
import type { Environment } from "@glacis/domain/kernel/environment"
import { CommandFailed } from "@glacis/library/command-failed"
import { Effect, Schema } from "effect"

const OptionalText = Schema.optional(Schema.String)

const StoredCredentials = Schema.Struct({
  api_key: OptionalText,
  session: Schema.optional(Schema.Struct({ token: Schema.String, expires_at: Schema.String })),
  agent_key: OptionalText,
  device_id: OptionalText,
})
export type StoredCredentials = typeof StoredCredentials.Type

const ServerUrl = Schema.String.check(
  Schema.makeFilter((url: string) => (/^https?:/i.test(url) && URL.canParse(url)) || "Expected an http or https URL"),
)

/** `api_key` belongs to `api_url`. What commands store is kept under the address of the server that issued it. */
const Config = Schema.Struct({
  api_url: Schema.optional(ServerUrl),
  api_key: OptionalText,
  servers: Schema.optional(Schema.Record(Schema.String, StoredCredentials)),
})
export type Config = typeof Config.Type

const addressOf = (url: string): string => {
  const { origin, pathname } = new URL(url)
  return origin + pathname.replace(/\/+$/, "")
}

export const readConfig = Effect.fnUntraced(function* (
  environment: Environment,
): Effect.fn.Return<Config, CommandFailed> {
  const path = configPath(environment)
  const text = yield* Effect.try({
    try: () => (existsSync(path) ? decodeText(readFileSync(path)).trim() : ""),
    catch: (error) => new CommandFailed({ detail: `Cannot read ${path}: ${error}` }),
  })
  // The decoder's own message would quote the file, and with it the keys.
  const detail = `${path} must be JSON such as {"api_url": "https://glacis.example", "api_key": "svc_fw_..."}, with no other names`
  return yield* Effect.mapError(
    // Passing over a misspelt `api_url` would judge by the local rules in place of the server's.
    Schema.decodeEffect(Schema.fromJsonString(Config))(text || "{}", { onExcessProperty: "error" }),
    () => new CommandFailed({ detail }),
  )
})

/** Only what was stored for this very server, so that a changed address never receives another's key. */
export const credentialsFor = ({ api_url, api_key, servers }: Config, url: string): StoredCredentials => ({
  ...servers?.[addressOf(url)],
  ...(api_key && api_url && addressOf(api_url) === addressOf(url) && { api_key }),
})

/** Makes the server the default one, and keeps the credentials of the others. An undefined entry is removed. */
export const withCredentials = (config: Config, url: string, entries: StoredCredentials): Config => {
  const { api_key, ...rest } = { ...credentialsFor(config, url), ...entries }
  const former = config.api_url && { [addressOf(config.api_url)]: credentialsFor(config, config.api_url) }
  return { api_url: addressOf(url), api_key, servers: { ...config.servers, ...former, [addressOf(url)]: rest } }
}

/** Gives the file's path. Only its owner can read it, and a crash leaves the old content whole. */
export const storeCredentials = Effect.fnUntraced(function* (
  environment: Environment,
  url: string,
  entries: StoredCredentials,
) {
  const path = configPath(environment)
  const config = withCredentials(yield* readConfig(environment), url, entries)
  yield* Effect.try({
    try: () => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
      const draft = `${path}.${process.pid}`
      writeFileSync(draft, `${JSON.stringify(config, null, 2)}\n`, { mode: 0o600, flag: "wx", flush: true })
      renameSync(draft, path)
    },
    catch: (error) => new CommandFailed({ detail: `Cannot write ${path}: ${error}` }),
  })
  return path
})
