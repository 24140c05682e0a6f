import { Group, Stack, Title } from "@mantine/core"
import type { UseQueryResult } from "@tanstack/react-query"
import type { ReactNode } from "react"
import { Name } from "../access/names.tsx"
import { useSession } from "../access/session.ts"
import type { ItemOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { Figure } from "../design/charts/figures.tsx"
import { count, counted, unknown } from "../design/format.ts"
import { Section } from "../design/page.tsx"
import { Loaded, Remark } from "../design/states.tsx"
import { Detail, PageLink, TimeAgo } from "../design/text.tsx"
import { releaseLabel } from "../firewall/release.tsx"

type Request =
  | Pick<ItemOf<"listExceptions">, "id" | "ecosystem" | "package_name" | "package_version" | "reason" | "created_at">
  | ItemOf<"listSeatRequests">

const subjectOf = (request: Request): ReactNode =>
  "requested_seats" in request ? (
    <>
      {counted(request.requested_seats, "seat")} for <Name id={request.org_id} />
    </>
  ) : (
    releaseLabel(request)
  )

interface QueueProps {
  readonly title: string
  readonly to: string
  readonly items: ReadonlyArray<Request>
  readonly total: number
}

const Queue = ({ title, to, items, total }: QueueProps): ReactNode => (
  <Stack gap={8}>
    <Group justify="space-between">
      <Title order={3} className="eyebrow" fz="0.6875rem">
        {title}
      </Title>
      {total > 0 && <PageLink to={to}>Review {count(total)}</PageLink>}
    </Group>
    {items.map((request) => (
      <div key={request.id} className="breaks">
        {subjectOf(request)}
        <Detail lines={1}>
          <TimeAgo instant={request.created_at} /> · {"note" in request ? (request.note ?? "No note") : request.reason}
        </Detail>
      </div>
    ))}
    {total === 0 && <Remark>None is pending.</Remark>}
  </Stack>
)

const newest = { status: "pending", limit: 3 } as const

/** The queues that the caller may read. */
const useQueues = () => {
  const { can, user } = useSession()
  const hasApprovals = can("listApprovals") && (user?.tier === "enterprise" || user?.role !== "member")
  const exceptions = useApi("listExceptions", newest, { enabled: can("listExceptions") })
  const approvals = useApi("listApprovals", newest, { enabled: hasApprovals })
  const seats = useApi("listSeatRequests", newest, { enabled: can("listSeatRequests") })
  const queues: ReadonlyArray<
    Pick<QueueProps, "title" | "to"> & { query: UseQueryResult<Pick<QueueProps, "items" | "total">> }
  > = [
    { title: "Exception requests", to: "/exceptions", query: exceptions },
    { title: "Held releases", to: "/approvals", query: approvals },
    { title: "Seat requests", to: "/seats", query: seats },
  ]
  return queues.filter(({ query }) => query.isEnabled)
}

export const WaitingTotal = (): ReactNode => {
  const queries = useQueues().map(({ query }) => query)
  const total = queries.reduce((sum, { data }) => sum + (data?.total ?? 0), 0)
  return (
    queries.length > 0 && (
      <Figure
        label="Waiting"
        value={queries.every(({ isSuccess }) => isSuccess) ? count(total) : unknown}
        tone={total > 0 && "info"}
      >
        For a decision now
      </Figure>
    )
  )
}

export const Waiting = (): ReactNode => {
  const queues = useQueues()
  return (
    queues.length > 0 && (
      <Section title="Waiting for a decision">
        <Stack gap="lg">
          {queues.map(({ query, ...queue }) => (
            <Loaded key={queue.to} query={query}>
              {(page) => <Queue {...queue} {...page} />}
            </Loaded>
          ))}
        </Stack>
      </Section>
    )
  )
}
