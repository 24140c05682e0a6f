import type { ReactNode } from "react"
import { useSession } from "../access/session.ts"
import { Figures } from "../design/charts/figures.tsx"
import { Columns, Page } from "../design/page.tsx"
import { Notice } from "../design/states.tsx"
import { Activity, Period, RecentlyStopped, Totals } from "./activity.tsx"
import { Freshness } from "./freshness.tsx"
import { NewlyExploited } from "./newly-exploited.tsx"
import { Waiting, WaitingTotal } from "./waiting.tsx"

export default function OverviewPage(): ReactNode {
  const { can } = useSession()
  if (!can("getFirewallActivity")) {
    return (
      <Page title="Overview" description="What is being exploited, and how fresh the data is.">
        <Notice>Sign in to scan projects, and to see what the firewall stopped.</Notice>
        <Columns aside={<Freshness />}>
          <NewlyExploited />
        </Columns>
      </Page>
    )
  }
  return (
    <Page title="Overview" description="What the firewall stopped, and what needs you." actions={<Period />}>
      <Figures>
        <Totals />
        <WaitingTotal />
      </Figures>
      <Columns
        aside={
          <>
            <Waiting />
            <Freshness />
          </>
        }
      >
        <Activity />
        <RecentlyStopped />
        <NewlyExploited />
      </Columns>
    </Page>
  )
}
