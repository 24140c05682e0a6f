import { Clock, Effect } from "effect"
import { holderName } from "../../identity/directory.ts"
import type { ExceptionNotice } from "../../notifications/notice.ts"
import { Notifier } from "../../notifications/notifier.ts"
import { Outbox } from "../../notifications/outbox.ts"
import { authorityOver } from "../../policy/authority.ts"
import { forecastsOf } from "../decisions/forecast.ts"
import { type FoundException, proposalOf } from "./exception.ts"
import { ExceptionStore } from "./exception-store.ts"

const deciderAddresses = Effect.fnUntraced(function* ({ allowRequest }: FoundException) {
  const notifier = yield* Notifier
  const exceptionStore = yield* ExceptionStore
  const admins = notifier.canMail ? yield* exceptionStore.admins(allowRequest.orgId) : []
  return admins
    .filter(
      ({ member }) =>
        member.userId !== allowRequest.requesterId && authorityOver(member, allowRequest).may === "decide",
    )
    .map(({ email }) => `mailto:${email}`)
})

/**
 * Notifies the request's deciders, and the alert targets of the rules that it would lift. The request stays valid if
 * that fails.
 */
export const announceRequest = Effect.fnUntraced(
  function* (id: string) {
    const exceptionStore = yield* ExceptionStore
    const [found] = yield* exceptionStore.findMany([id])
    if (found === undefined) return
    const outbox = yield* Outbox
    const { tenant_id: orgId, package_name, package_version, ecosystem, scope, reason, user_id } = found.request
    const forecast = (yield* forecastsOf([proposalOf(found, yield* Clock.currentTimeMillis)])).get(id)
    const targets = new Set([...(forecast?.targets ?? []), ...(yield* deciderAddresses(found))])
    const release = { package: package_name, version: package_version, ecosystem }
    const terms = { scope, for: yield* holderName(orgId, found.request), reason }
    const notice: ExceptionNotice = {
      type: "firewall.exception_requested",
      data: { exception_id: id, ...release, ...terms, org_id: orgId, user_id },
    }
    yield* outbox.enqueue([...targets].map((target) => ({ orgId, target, notice })))
  },
  Effect.catch((error) => Effect.logError("Could not announce an exception request", error)),
)
