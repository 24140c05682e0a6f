import { bulkApprove, bulkReject } from "@glacis/domain/firewall/exceptions/bulk"
import { revokeException } from "@glacis/domain/firewall/exceptions/decide-exception"
import { type ExceptionRequest, ExceptionStatus } from "@glacis/domain/firewall/exceptions/exception"
import { listExceptions } from "@glacis/domain/firewall/exceptions/read-exceptions"
import { requestException } from "@glacis/domain/firewall/exceptions/request-exception"
import { Effect } from "effect"
import { Command, Flag } from "effect/cli"
import { operatorFlags } from "../../backend/flags.ts"
import { openBackend } from "../../backend/open-backend.ts"
import { given, optionalChoice, optionalNumber, optionalText } from "../../terminal/optional-flags.ts"
import { print, printable, printJson } from "../../terminal/output.ts"
import { offsetFlag, printPage } from "../../terminal/page.ts"
import { releaseName } from "../allowlist/describe-entry.ts"
import { outlookColumns, reasonFlag, reportDecisions, statusOf } from "../decisions.ts"
import { ackFlag, idArguments, kindFlag, policyFlags, purlArgument, readPurl } from "../policy-input.ts"

const subjectOf = ({ ecosystem, package_name, package_version }: ExceptionRequest): string =>
  releaseName(ecosystem, package_name, package_version)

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
    const backend = yield* openBackend(options)
    const created = yield* backend.call(requestException, {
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
    const backend = yield* openBackend({ ...options, extended: true })
    yield* printPage(yield* backend.call(listExceptions, query), options, {
      ID: (item) => item.id,
      STATUS: statusOf,
      PACKAGE: subjectOf,
      SCOPE: (item) => item.scope,
      FROM: (item) => item.user_email ?? "",
      ...outlookColumns,
    })
  }, Effect.scoped),
).pipe(Command.withDescription("List the requests that you may see, newest first"))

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
    const backend = yield* openBackend(options)
    const reply = yield* backend.call(bulkApprove, {
      exception_ids: options.ids,
      malicious_override_ack: options.ack,
      ...given({ decision_reason: options.reason, expires_days: options.days }),
    })
    yield* reportDecisions(reply, describe, options.json)
  }, Effect.scoped),
).pipe(Command.withDescription("Approve requests. Exits with 1 if one stays undecided."))

const reject = Command.make(
  "reject",
  { ...policyFlags, ids: idArguments("a request"), reason: reasonFlag },
  Effect.fnUntraced(function* (options) {
    const input = { exception_ids: options.ids, decision_reason: options.reason }
    const backend = yield* openBackend(options)
    yield* reportDecisions(yield* backend.call(bulkReject, input), describe, options.json)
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
