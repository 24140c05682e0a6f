import { login } from "@glacis/domain/identity/credentials/login"
import { toInstant } from "@glacis/domain/kernel/text"
import { CommandFailed } from "@glacis/library/command-failed"
import { readSettings, urlSetting } from "@glacis/library/settings/settings"
import { Effect, Option, Redacted } from "effect"
import { Command, Flag, Prompt } from "effect/cli"
import { storeCredentials } from "../backend/config-file.ts"
import { openServer, serverUrl } from "../backend/open-backend.ts"
import { readStandardInput } from "../terminal/input.ts"
import { print, printable } from "../terminal/output.ts"

const askEmail = Effect.fnUntraced(function* () {
  if (process.stdin.isTTY) return yield* Prompt.run(Prompt.String({ message: "E-mail" }))
  return yield* new CommandFailed({ detail: "Give --email, and the password on standard input" })
})

/** Never from a flag, which other users of the machine could see. */
const askPassword = Effect.fnUntraced(function* () {
  if (process.stdin.isTTY) return Redacted.value(yield* Prompt.run(Prompt.Password({ message: "Password" })))
  const password = (yield* readStandardInput(4096)).replace(/\r?\n$/, "")
  return password || (yield* new CommandFailed({ detail: "Give the password on standard input" }))
})

export const loginCommand = Command.make(
  "login",
  {
    url: Flag.String("url").pipe(Flag.withDescription("The server (default: the one in use)"), Flag.optional),
    email: Flag.String("email").pipe(Flag.withDescription("Your account's address"), Flag.optional),
  },
  Effect.fnUntraced(function* (options) {
    const settings = yield* readSettings(process.env, { dataDir: Option.none(), preset: Option.none() })
    const named = yield* urlSetting({ "--url": Option.getOrUndefined(options.url) }, "--url")
    const url = named ?? (yield* serverUrl(settings))
    if (url === undefined) return yield* new CommandFailed({ detail: "Name the server with --url or GLACIS_API_URL" })
    const email = Option.isSome(options.email) ? options.email.value : yield* askEmail()
    const password = yield* askPassword()
    const backend = yield* openServer(settings, url)
    const { access_token, expires_in } = yield* backend.call(login, { email, password })
    const session = { token: access_token, expires_at: toInstant(Date.now() + expires_in * 1000) }
    const path = yield* storeCredentials(settings.environment, url, { session })
    yield* print(printable(`Signed in to ${url} as ${email} until ${session.expires_at}. The session is in ${path}`))
  }),
).pipe(Command.withDescription("Sign in to a server, for the commands that need a session"))
