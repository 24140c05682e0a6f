import type { ReactNode } from "react"
import { useSession } from "../../access/session.ts"
import { useApi } from "../../api/queries.ts"
import { Tag } from "../../design/badges.tsx"
import { count } from "../../design/format.ts"

const queues: ReadonlyMap<string, "listExceptions" | "listApprovals"> = new Map([
  ["/exceptions", "listExceptions"],
  ["/approvals", "listApprovals"],
])

/** Listing counts towards no quota, so it may be asked again unprompted. */
const Count = ({ list }: { readonly list: "listExceptions" | "listApprovals" }): ReactNode => {
  const total = useApi(list, { status: "pending", limit: 1 }, { refetchInterval: 60_000 }).data?.total ?? 0
  return (
    total > 0 && (
      <span aria-hidden title={`${count(total)} pending`}>
        <Tag tone="info">{count(total)}</Tag>
      </span>
    )
  )
}

/** Tells a decider on every page that requests wait, beside the menu's entry for their queue. */
export const PendingCount = ({ path }: { readonly path: string }): ReactNode => {
  const [{ user }, list] = [useSession(), queues.get(path)]
  if (user === undefined || list === undefined) return null
  const leads = user.teams.some(({ role }) => role === "team_admin")
  const decides = user.role !== "member" || (leads && (list === "listExceptions" || user.tier === "enterprise"))
  return decides && <Count list={list} />
}
