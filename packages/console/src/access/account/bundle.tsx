import type { ReactNode } from "react"
import { useApi } from "../../api/queries.ts"
import { Facts } from "../../design/charts/figures.tsx"
import { count, day, words } from "../../design/format.ts"
import { Section } from "../../design/page.tsx"
import { Loaded, Notice, Remark } from "../../design/states.tsx"
import { useSession } from "../session.ts"

export const capped = (cap: number | null): string => (cap === null ? "No cap" : count(cap))

/**
 * Only a holder may read the licence, so this is asked first. A user whose own grant has lapsed is no holder, but is
 * told so.
 */
const useHoldsBundle = (): boolean | undefined => useSession().user?.holds_global_intel

export const BundleNotice = (): ReactNode => {
  const holds = useHoldsBundle()
  const lapsed = useSession().user?.global_intel_expires_at
  const expiry = useApi("getBundleProfile", {}, { enabled: holds === true }).data?.expiry
  if (holds === false && lapsed && Date.parse(lapsed) <= Date.now()) {
    return (
      <Notice tone="danger" title={`Your Global Intel licence ended on ${day(lapsed)}`}>
        Its keys still answer as your tier does, without the licence's data and limits. Ask an admin to renew it.
      </Notice>
    )
  }
  if (!holds || expiry?.scope !== "user" || expiry.state === "active") return null
  return expiry.state === "expired" ? (
    <Notice title={`Your own Global Intel licence ended on ${day(expiry.expires_at)}`}>
      That of your team or organisation still applies.
    </Notice>
  ) : (
    <Notice tone="caution" title={`Your own Global Intel licence ends on ${day(expiry.expires_at)}`}>
      Ask an admin to renew it.
    </Notice>
  )
}

const Terms = (): ReactNode => (
  <Loaded query={useApi("getBundleProfile", {})}>
    {({ global_intel_tier, expiry, limits, max_keys }) => (
      <Facts
        of={{
          Tier: words(global_intel_tier),
          Ends: expiry.state === "expired" || expiry.expires_at === null ? "Never" : day(expiry.expires_at),
          "Calls an hour": count(limits.api_rate),
          "Records a day": capped(limits.daily_record_budget),
          "Active keys": capped(max_keys),
        }}
      />
    )}
  </Loaded>
)

export const BundleSection = (): ReactNode => {
  const [holds, { can, user }] = [useHoldsBundle(), useSession()]
  return (
    can("getBundleProfile") && (
      <Section title="Global Intel licence" description={holds && "Its limits apply to calls with a Global Intel key."}>
        {holds && <Terms />}
        {holds && user?.tier === "free" && (
          <Remark>The free tier mints no keys. Ask an admin for the registered tier.</Remark>
        )}
        {holds === false && (
          <Remark>You hold none. An admin can grant one to you, your team or the organisation.</Remark>
        )}
      </Section>
    )
  )
}
