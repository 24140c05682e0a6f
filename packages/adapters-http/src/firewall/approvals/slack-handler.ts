import { digestBlockPrefix, pressButton, SlackApp } from "@glacis/domain/firewall/approvals/slack-buttons"
import { FlagStore } from "@glacis/domain/kernel/access/flags"
import { decodeInput } from "@glacis/domain/kernel/access/input"
import { noSuchFeature, Unauthenticated } from "@glacis/domain/kernel/errors"
import { FilledText, Uuid } from "@glacis/domain/kernel/text"
import { CallbackUrl } from "@glacis/domain/notifications/callback"
import { Effect, Schema } from "effect"
import { type HttpServerRequest, HttpServerResponse } from "effect/http"
import { kibibytes } from "../../api/route.ts"
import { readTextBody } from "../../server/read-input.ts"
import { errorResponse } from "../../server/responses.ts"

export const slackPath = "/api/v1/firewall/slack/interactions"

const Interaction = Schema.fromJsonString(
  Schema.Struct({
    type: Schema.Literal("block_actions"),
    user: Schema.Struct({ id: FilledText(64) }),
    response_url: CallbackUrl,
    actions: Schema.Tuple([
      Schema.Struct({
        action_id: Schema.Literals(["approve", "deny"]),
        value: Uuid,
        block_id: Schema.optionalKey(Schema.String),
      }),
    ]),
  }),
)

/** Outside the route table: the credential is a signature over the raw body, which is a form. */
export const slackHandler = Effect.fnUntraced(
  function* (request: HttpServerRequest.HttpServerRequest) {
    const slack = yield* SlackApp
    const flagStore = yield* FlagStore
    const { enabled } = yield* flagStore.current
    if (!slack.interactive || !enabled.has("enable_firewall_approval_workflow")) return yield* noSuchFeature()

    const body = yield* readTextBody(request, kibibytes(256))
    const { "x-slack-request-timestamp": timestamp = "", "x-slack-signature": signature = "" } = request.headers
    if (!(yield* slack.signed(body, timestamp, signature))) {
      return yield* new Unauthenticated({ detail: "Invalid or stale Slack signature" })
    }
    const { user, response_url, actions } = yield* decodeInput(Interaction, new URLSearchParams(body).get("payload"))
    const [{ action_id, value, block_id = "" }] = actions
    const inDigest = block_id.startsWith(digestBlockPrefix)
    // Slack hangs up after three seconds, and the press must still take effect.
    yield* Effect.uninterruptible(
      pressButton({ button: action_id, approvalId: value, inDigest, slackUserId: user.id, responseUrl: response_url }),
    )
    return HttpServerResponse.empty({ status: 200 })
  },
  Effect.catch((error) => Effect.succeed(errorResponse(error))),
)
