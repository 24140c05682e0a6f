import { Effect } from "effect"
import { AccountStore } from "../identity/accounts/account-store.ts"
import { Notifier } from "./notifier.ts"
import type { SlackGrant } from "./target.ts"

/** Reads `Acme=#security, Acme=#builds`. */
export const parseSlackGrants = (text: string): ReadonlyArray<SlackGrant> | undefined => {
  const grants: Array<SlackGrant> = []
  for (const item of text.split(/[,;\n]/).filter((part) => part.trim() !== "")) {
    const [, organization, channel] = /^(.+)=\s*(?:slack:)?(\*|#?[\p{L}\p{N}._-]{1,80})$/iu.exec(item.trim()) ?? []
    if (organization === undefined || channel === undefined) return undefined
    grants.push({ organization: organization.trim(), channel })
  }
  return grants
}

const plain = (channel: string): string => channel.replace(/^#/, "").toLowerCase()

/**
 * The Slack app is in the operator's workspace, so it serves the default organisation, and others only with a grant.
 */
export const slackRefusal = Effect.fnUntraced(function* (orgId: string, channel: string) {
  const { canSlack, slackGrants } = yield* Notifier
  if (!canSlack) return undefined
  const accounts = yield* AccountStore
  const granted = slackGrants.filter((grant) => grant.channel === "*" || plain(grant.channel) === plain(channel))
  for (const organization of [undefined, ...granted.map((grant) => grant.organization)]) {
    if ((yield* accounts.findOrganization(organization))?.id === orgId) return undefined
  }
  return (
    `This organisation may not post to ${channel} through the server's Slack app. ` +
    `Use an incoming webhook of your own workspace, or ask the operator to add ${orgId}=${channel} to GLACIS_SLACK_CHANNELS`
  )
})
