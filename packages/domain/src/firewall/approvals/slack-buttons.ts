import { Context, Effect } from "effect"
import type { Caller } from "../../kernel/access/caller.ts"
import { invoke } from "../../kernel/access/gate.ts"
import { Forbidden, NotFound, type Unavailable } from "../../kernel/errors.ts"
import { Outbox } from "../../notifications/outbox.ts"
import { ApprovalStore } from "./approval-store.ts"
import { approveApproval, rejectApproval } from "./queue.ts"

export class SlackApp extends Context.Service<
  SlackApp,
  {
    /** Whether the operator has set the app up to receive presses. */
    readonly interactive: boolean
    /** Whether Slack signed this body, and lately. */
    signed(body: string, timestamp: string, signature: string): Effect.Effect<boolean>
    /** Undefined unless the user belongs to the app's own workspace and has a confirmed address. */
    emailOf(slackUserId: string): Effect.Effect<string | undefined, Unavailable>
  }
>()("glacis/firewall/SlackApp") {}

/** Begins the `block_id` of the buttons in a digest. */
export const digestBlockPrefix = "digest:"

export interface ButtonPress {
  readonly button: "approve" | "deny"
  readonly approvalId: string
  readonly slackUserId: string
  /** A digest holds the buttons of other approvals too, so it is not replaced. */
  readonly inDigest: boolean
  /** Where Slack takes the answer. */
  readonly responseUrl: string
}

const decideAsAccount = Effect.fnUntraced(function* ({ button, approvalId, slackUserId }: ButtonPress) {
  const slackApp = yield* SlackApp
  const approvalStore = yield* ApprovalStore
  const email = yield* slackApp.emailOf(slackUserId)
  const member = email === undefined ? undefined : yield* approvalStore.findDecider(email)
  if (member === undefined) return yield* new Forbidden({ detail: "No Glacis account has your Slack e-mail address" })
  const caller: Caller = { kind: "session", audience: member.tier, address: "slack", member }
  const invocation = {
    identify: Effect.succeed(caller),
    input: Effect.succeed({ id: approvalId, decision_reason: "Decided in Slack" }),
  }
  yield* button === "approve" ? invoke(approveApproval, invocation) : invoke(rejectApproval, invocation)
  return email
})

/** Slack reads these three characters as markup. */
export const slackText = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")

/**
 * Decides as the account with the e-mail address of whoever pressed. A decision replaces the Slack message; a refusal
 * is shown only to that person.
 */
export const pressButton = Effect.fnUntraced(function* (press: ButtonPress) {
  const approvalStore = yield* ApprovalStore
  const approval = yield* approvalStore.find(press.approvalId)
  if (approval === undefined) return yield* new NotFound({ detail: "Approval not found" })
  const outbox = yield* Outbox
  const release = `${approval.package_name}@${approval.package_version} (${approval.ecosystem})`
  const answer = yield* Effect.match(decideAsAccount(press), {
    onSuccess: (email) => ({
      replace_original: !press.inDigest,
      response_type: "in_channel",
      text: slackText(`${press.button === "approve" ? "Approved" : "Denied"} by ${email}: ${release}`),
    }),
    onFailure: ({ detail }) => ({ replace_original: false, response_type: "ephemeral", text: slackText(detail) }),
  })
  const notice = { type: "callback", data: { ...answer, mrkdwn: false } } as const
  yield* outbox.enqueue([{ orgId: approval.org_id, target: press.responseUrl, notice }])
})
