import { type Approval, ApprovalStatus } from "@glacis/domain/firewall/approvals/approval"
import { bulkApproveApprovals, bulkRejectApprovals } from "@glacis/domain/firewall/approvals/bulk"
import { listApprovals, revokeApproval } from "@glacis/domain/firewall/approvals/queue"
import { lookUpNames, withoutServiceDomain } from "@glacis/domain/identity/directory"
import { Uuid } from "@glacis/domain/kernel/text"
import type { Backend } from "@glacis/library/backend/backend"
import { Effect, Schema } from "effect"
import { Command, Flag } from "effect/cli"
import { operatorFlags } from "../../backend/flags.ts"
import { openBackend } from "../../backend/open-backend.ts"
import { given, optionalChoice, optionalNumber } from "../../terminal/optional-flags.ts"
import { print, printable } from "../../terminal/output.ts"
import { offsetFlag, printPage } from "../../terminal/page.ts"
import { releaseName } from "../allowlist/describe-entry.ts"
import { outlookColumns, reasonFlag, reportDecisions, statusOf } from "../decisions.ts"
import { idArguments, policyFlags } from "../policy-input.ts"

const decisionFlags = { ids: idArguments("an approval"), reason: Flag.optional(reasonFlag) }

const subjectOf = ({ ecosystem, package_name, package_version }: Approval): string =>
  releaseName(ecosystem, package_name, package_version)

const describe = (approval: Approval): string =>
  printable(`Approval ${approval.id} for ${subjectOf(approval)} is ${statusOf(approval)}`)

const holderOf = ({ device_id, user_id }: Approval): string => device_id ?? user_id

const buildOf = ({ build_context: { repository, commit, run_url } = {} }: Approval): string =>
  [repository, commit?.slice(0, 12), run_url].filter(Boolean).join(" ")

/** A key may list approvals but not look names up, so it gets none. */
const namesOfHolders = (backend: Backend, approvals: ReadonlyArray<Approval>) =>
  backend.call(lookUpNames, { ids: approvals.map(holderOf).filter(Schema.is(Uuid)) }).pipe(
    Effect.map(({ items }) => new Map(items.map(({ id, name }) => [id, withoutServiceDomain(name)]))),
    Effect.orElseSucceed(() => new Map<string, string>()),
  )

const list = Command.make(
  "list",
  { ...policyFlags, status: optionalChoice("status", ApprovalStatus.literals, "Only these"), offset: offsetFlag },
  Effect.fnUntraced(function* (options) {
    const query = { ...given({ status: options.status }), offset: options.offset, with_outlook: !options.json }
    const backend = yield* openBackend({ ...options, extended: true })
    const page = yield* backend.call(listApprovals, query)
    const names = yield* namesOfHolders(backend, page.items)
    yield* printPage(page, options, {
      ID: (item) => item.id,
      STATUS: statusOf,
      PACKAGE: subjectOf,
      FOR: (item) => names.get(holderOf(item)) ?? holderOf(item),
      ...outlookColumns,
      ...(page.items.some(buildOf) && { FROM: buildOf }),
    })
  }, Effect.scoped),
).pipe(Command.withDescription("List the held releases that you may see, newest first"))

const approve = Command.make(
  "approve",
  {
    ...policyFlags,
    ...decisionFlags,
    days: optionalNumber("expires-days", "For how long: 90 unless given, 0 for good"),
  },
  Effect.fnUntraced(function* (options) {
    const backend = yield* openBackend(options)
    const reply = yield* backend.call(bulkApproveApprovals, {
      approval_ids: options.ids,
      ...given({ decision_reason: options.reason, expires_days: options.days }),
    })
    yield* reportDecisions(reply, describe, options.json)
  }, Effect.scoped),
).pipe(Command.withDescription("Allow held releases for whoever was held. Exits with 1 if one stays undecided."))

const reject = Command.make(
  "reject",
  { ...policyFlags, ...decisionFlags },
  Effect.fnUntraced(function* (options) {
    const input = { approval_ids: options.ids, ...given({ decision_reason: options.reason }) }
    const backend = yield* openBackend(options)
    yield* reportDecisions(yield* backend.call(bulkRejectApprovals, input), describe, options.json)
  }, Effect.scoped),
).pipe(Command.withDescription("Reject held releases. Exits with 1 if one stays undecided."))

const revoke = Command.make(
  "revoke",
  { ...operatorFlags, ...decisionFlags },
  Effect.fnUntraced(function* (options) {
    const backend = yield* openBackend(options)
    for (const id of options.ids) {
      const revoked = yield* backend.call(revokeApproval, { id, ...given({ decision_reason: options.reason }) })
      yield* print(printable(`Revoked the allow of ${subjectOf(revoked)}`))
    }
  }, Effect.scoped),
).pipe(Command.withDescription("Withdraw what approvals allow"))

export const approvalCommand = Command.make("approval").pipe(
  Command.withDescription("Decide the releases that rules hold"),
  Command.withSubcommands([list, approve, reject, revoke]),
)
