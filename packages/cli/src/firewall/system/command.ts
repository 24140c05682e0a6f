import { readInstallation } from "@glacis/adapters-installers/settings/user-files"
import { readSettings } from "@glacis/library/settings/settings"
import { Effect, Option } from "effect"
import { Command, Flag } from "effect/cli"
import { switchFlag } from "../../backend/flags.ts"
import { print } from "../../terminal/output.ts"

const between = (name: string, minimum: number, maximum: number) =>
  Flag.Int(name).pipe(
    Flag.filter(
      (value) => value >= minimum && value <= maximum,
      () => `a number from ${minimum} to ${maximum}`,
    ),
  )

const portFlag = (minimum: number) =>
  between("port", minimum, 65_535).pipe(
    Flag.withDescription("The proxy's port: the one installed, or else 8788"),
    Flag.optional,
    Flag.map(Option.getOrElse(() => readInstallation(process.env)?.port ?? 8788)),
  )

const unit = Flag.Literals("unit", ["systemd", "launchd"]).pipe(
  Flag.withDescription("The service manager; by default this system's"),
  Flag.withDefault(process.platform === "darwin" ? "launchd" : "systemd"),
)

const settings = Effect.suspend(() => readSettings(process.env, { dataDir: Option.none(), preset: Option.none() }))
const installer = Effect.promise(() => import("./install.ts"))

const installCommand = Command.make(
  "install",
  { port: portFlag(1), unit, failOpen: switchFlag("fail-open", "Install although some settings lead past the proxy") },
  Effect.fnUntraced(function* (options) {
    const { install } = yield* installer
    yield* install(yield* settings, options)
  }),
).pipe(Command.withDescription("Point npm, pnpm, Yarn, bun, pip and uv at the proxy, and print a service unit"))

const uninstallCommand = Command.make(
  "uninstall",
  { unit },
  Effect.fnUntraced(function* (options) {
    const { uninstall } = yield* installer
    yield* uninstall(yield* settings, options.unit)
  }),
).pipe(Command.withDescription("Restore the settings that install changed"))

const refreshCommand = Command.make(
  "refresh",
  {},
  Effect.fnUntraced(function* () {
    const { enrolment } = yield* Effect.promise(() => import("./endpoint.ts"))
    const { refreshCopy } = yield* Effect.promise(() => import("./refresh.ts"))
    const given = yield* settings
    const { url, secret } = yield* enrolment(given)
    yield* refreshCopy(given, url, secret)
    yield* print("This device's copy is current.")
  }),
).pipe(
  Command.withDescription("Download or renew the data that this device judges by while its server is out of reach"),
)

export const systemCommand = Command.make(
  "system",
  {
    port: portFlag(0),
    interval: between("interval", 1, 86_400).pipe(
      Flag.withDescription("Seconds between heartbeats. The copy of the server's data is renewed three times as often"),
      Flag.withDefault(60),
    ),
    failOpen: switchFlag(
      "fail-open",
      "Install also without a verdict: with neither the server nor a copy of its data, or without a feed",
    ),
  },
  Effect.fnUntraced(function* (options) {
    const { endpoint } = yield* Effect.promise(() => import("./endpoint.ts"))
    yield* endpoint(yield* settings, options)
  }),
).pipe(
  Command.withDescription("Guard every install on this device, with a proxy under its agent key"),
  Command.withSubcommands([installCommand, uninstallCommand, refreshCommand]),
)
