import { bulkApprove, bulkReject } from "@glacis/domain/firewall/exceptions/bulk"
import { revokeException } from "@glacis/domain/firewall/exceptions/decide-exception"
import { type ExceptionRequest, ExceptionStatus } from "@glacis/domain/firewall/exceptions/exception"
import { listExceptions } from "@glacis/domain/firewall/exceptions/read-exceptions"
import { requestException } from "@glacis/domain/firewall/exceptions/request-exception"
import { Effect } from "effect"
import { Command, Flag } from "effect/cli"
import { given, optionalChoice, optionalNumber, optionalText } from "../../terminal/optional-flags.ts"
import { exitWith, notify, print, printable, printJson } from "../../terminal/output.ts"
import { offsetFlag, printPage } from "../../terminal/page.ts"
import { openBackend } from "../../wiring/backend.ts"
import { operatorFlags } from "../../wiring/flags.ts"
import { releaseName } from "../allowlist/describe-entry.ts"
import { ackFlag, idArguments, kindFlag, policyFlags, purlArgument, readPurl } from "../policy-input.ts"
import { verdicts } from "../verdict.ts"

const reasonFlag = Flag.String("reason").pipe(Flag.withDescription("Why"))

const subjectOf = ({ ecosystem, package_name, package_version }: ExceptionRequest): string =>
  releaseName(ecosystem, package_name, package_version)

const statusOf = ({ status, revoked_at }: ExceptionRequest): string => (revoked_at ? "revoked" : status)

const describe = (request: ExceptionRequest): string =>
  printable(`Request ${request.id} for ${subjectOf(request)} at ${request.scope} scope is ${statusOf(request)}`)

const request = Command.make(
  "request",
  {
    ...policyFlags,
    purl: purlArgument,
    reason: reasonFlag,
    scope: optionalChoice("scope", ["user", "team", "org"], "Whom it is for; you unless given"),
    team: optionalText("team", "The team's id, if you are on several"),
    for: optionalText("for", "Ask for another user, a build's account or a device, by id or name"),
    days: optionalNumber("expires-days", "For how long: 90 unless given, 0 for good"),
    kind: kindFlag,
  },
  Effect.fnUntraced(function* (options) {
    const { ecosystem, name, version } = yield* readPurl(options.purl)
    const { scope, team, days, kind } = options
    const created = yield* (yield* openBackend(options)).call(requestException, {
      package_name: name,
      package_version: version,
      ecosystem,
      reason: options.reason,
      ...given({ scope, scope_ref: team, on_behalf_of: options.for, requested_expiry_days: days, target_kind: kind }),
    })
    yield* options.json ? printJson(created) : print(describe(created))
  }, Effect.scoped),
).pipe(Command.withDescription("Ask for a package to be allowed"))

const list = Command.make(
  "list",
  { ...policyFlags, status: optionalChoice("status", ExceptionStatus.literals, "Only these"), offset: offsetFlag },
  Effect.fnUntraced(function* (options) {
    const query = { ...given({ status: options.status }), offset: options.offset, with_outlook: !options.json }
    yield* printPage(yield* (yield* openBackend({ ...options, extended: true })).call(listExceptions, query), options, {
      ID: (item) => item.id,
      STATUS: statusOf,
      PACKAGE: subjectOf,
      SCOPE: (item) => item.scope,
      FROM: (item) => item.user_email ?? "",
      TODAY: ({ outlook }) => (outlook?.before ? verdicts[outlook.before.action].text : ""),
      REASON: ({ reason, outlook }) =>
        outlook?.obstacle ? `${reason} (Cannot be approved. ${outlook.obstacle})` : reason,
    })
  }, Effect.scoped),
).pipe(Command.withDescription("List the requests that you may see, newest first"))

const report = Effect.fnUntraced(function* (
  reply: typeof bulkApprove.output.Type | typeof bulkReject.output.Type,
  json: boolean,
) {
  const decided = "approved" in reply ? reply.approved : reply.rejected
  const undecided = [...reply.flagged, ...reply.refused, ...reply.failed]
  yield* json ? printJson(reply) : Effect.forEach(decided, (item) => print(describe(item)))
  for (const { id, reason } of undecided) yield* notify(`glacis: ${id}: ${reason}`)
  if (undecided.length > 0) yield* exitWith(1)
})

const approve = Command.make(
  "approve",
  {
    ...policyFlags,
    ids: idArguments("a request"),
    reason: Flag.optional(reasonFlag),
    days: optionalNumber("expires-days", "For how long, in place of what was asked; 0 for good"),
    ack: ackFlag,
  },
  Effect.fnUntraced(function* (options) {
    const reply = yield* (yield* openBackend(options)).call(bulkApprove, {
      exception_ids: options.ids,
      malicious_override_ack: options.ack,
      ...given({ decision_reason: options.reason, expires_days: options.days }),
    })
    yield* report(reply, options.json)
  }, Effect.scoped),
).pipe(Command.withDescription("Approve requests. Exits with 1 if one stays undecided."))

const reject = Command.make(
  "reject",
  { ...policyFlags, ids: idArguments("a request"), reason: reasonFlag },
  Effect.fnUntraced(function* (options) {
    const input = { exception_ids: options.ids, decision_reason: options.reason }
    yield* report(yield* (yield* openBackend(options)).call(bulkReject, input), options.json)
  }, Effect.scoped),
).pipe(Command.withDescription("Reject requests. Exits with 1 if one stays undecided."))

const revoke = Command.make(
  "revoke",
  { ...operatorFlags, ids: idArguments("an approved request"), reason: Flag.optional(reasonFlag) },
  Effect.fnUntraced(function* (options) {
    const backend = yield* openBackend(options)
    for (const id of options.ids) {
      const revoked = yield* backend.call(revokeException, { id, ...given({ decision_reason: options.reason }) })
      yield* print(printable(`Revoked the allow of ${subjectOf(revoked)} at ${revoked.scope} scope`))
    }
  }, Effect.scoped),
).pipe(Command.withDescription("Withdraw what approved requests allow"))

export const exceptionCommand = Command.make("exception").pipe(
  Command.withDescription("Ask for exceptions, and decide them"),
  Command.withSubcommands([request, list, approve, reject, revoke]),
)
