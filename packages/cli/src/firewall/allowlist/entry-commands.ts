import type { StoredEntry } from "@glacis/domain/firewall/allowlist/entry"
import { addEntry } from "@glacis/domain/firewall/allowlist/manage-entries"
import { Scope } from "@glacis/domain/policy/cascade"
import { CommandFailed } from "@glacis/library/command-failed"
import { Effect, Option } from "effect"
import { Command, Flag } from "effect/cli"
import { switchFlag } from "../../backend/flags.ts"
import { openBackend } from "../../backend/open-backend.ts"
import { given, optionalNumber, optionalText } from "../../terminal/optional-flags.ts"
import { print, printable, printJson } from "../../terminal/output.ts"
import { ackFlag, kindFlag, policyFlags, purlArgument, readPurl } from "../policy-input.ts"
import { releaseName, scopeName } from "./describe-entry.ts"

const entryFlags = {
  ...policyFlags,
  purl: purlArgument,
  scope: Flag.Literals("scope", Scope.literals).pipe(
    Flag.withDescription("Whom the entry is for; the organisation unless given"),
    Flag.withDefault("org"),
  ),
  scopeRef: optionalText("scope-ref", "The user, team or device, by id or name"),
  reason: optionalText("reason", "Why, for whoever reads the allowlist later"),
  days: optionalNumber("expires-days", "End the entry after this many days"),
  floor: switchFlag("floor", "Let no narrower entry override it"),
  kind: kindFlag,
}

const describe = (entry: StoredEntry): string =>
  [
    entry.verdict === "allow" ? "Allowed" : "Blocked",
    releaseName(entry.ecosystem, entry.package_name, entry.version),
    `for the ${scopeName(entry)}`,
    ...(entry.expires_at === null ? [] : [`until ${entry.expires_at.slice(0, 10)}`]),
    `as ${entry.overridable ? "entry" : "floor"} ${entry.entry_id}`,
  ].join(" ")

const add = Effect.fnUntraced(function* (
  verdict: StoredEntry["verdict"],
  options: Command.Command.Config.Infer<typeof entryFlags>,
  acknowledged: boolean,
) {
  // The API would drop the reference, and so widen an entry meant for one user to everyone.
  if (options.scope === "org" && Option.isSome(options.scopeRef)) {
    return yield* new CommandFailed({ detail: "--scope-ref needs --scope user, team or endpoint" })
  }
  const { ecosystem, name, version } = yield* readPurl(options.purl)
  const backend = yield* openBackend(options)
  const entry = yield* backend.call(addEntry, {
    package_name: name,
    version,
    ecosystem,
    scope: options.scope,
    verdict,
    overridable: !options.floor,
    malicious_override_ack: acknowledged,
    ...given({ reason: options.reason }),
    ...given({ scope_ref: options.scopeRef, expires_days: options.days, target_kind: options.kind }),
  })
  yield* options.json ? printJson(entry) : print(printable(describe(entry)))
}, Effect.scoped)

export const allowCommand = Command.make("allow", { ...entryFlags, ack: ackFlag }, (options) =>
  add("allow", options, options.ack),
).pipe(Command.withDescription("Allow a package that the rules would stop"))

export const blockCommand = Command.make("block", entryFlags, (options) => add("block", options, false)).pipe(
  Command.withDescription("Block a package"),
)
