import { Button, SegmentedControl } from "@mantine/core"
import type { UseQueryResult } from "@tanstack/react-query"
import { ShieldCheck } from "lucide-react"
import type { ReactNode } from "react"
import { Link } from "react-router"
import { useSession } from "../access/session.ts"
import type { ReplyOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { useFilters } from "../design/address.ts"
import { type Tone, VerdictBadge } from "../design/badges.tsx"
import { Bars, type Series } from "../design/charts/charts.tsx"
import { Figure } from "../design/charts/figures.tsx"
import { count, day, unknown } from "../design/format.ts"
import { type Column, DataTable } from "../design/lists/data-table.tsx"
import { Section } from "../design/page.tsx"
import { Empty, Loaded } from "../design/states.tsx"
import { TimeAgo } from "../design/text.tsx"
import { PackageLink } from "../search/links.tsx"

type Tally = ReplyOf<"getFirewallActivity">
type Kind = "blocked" | "held" | "warned"

const periods = ["7", "30", "90"]

const usePeriod = (): string => useFilters().oneOf("days", periods) ?? "30"

const useTally = (): UseQueryResult<Tally> => useApi("getFirewallActivity", { days: Number(usePeriod()) })

const totalOf = ({ days }: Tally, kind: Kind): number => days.reduce((sum, one) => sum + one[kind], 0)

const kinds: ReadonlyArray<Series & { readonly name: Kind; readonly tone: Tone }> = [
  { name: "blocked", label: "Blocked", color: "red", tone: "danger" },
  { name: "held", label: "Held", color: "orange", tone: "serious" },
  { name: "warned", label: "Warned", color: "yellow", tone: "caution" },
]

export const Period = (): ReactNode => {
  const { set } = useFilters()
  return (
    <SegmentedControl
      size="xs"
      aria-label="Period"
      data={periods.map((value) => ({ value, label: `${value} days` }))}
      value={usePeriod()}
      onChange={(days) => set({ days })}
    />
  )
}

export const Totals = (): ReactNode => {
  const { data } = useTally()
  return (
    <>
      {kinds.map(({ name, label, tone }) => {
        const total = data && totalOf(data, name)
        return (
          <Figure
            key={name}
            label={label}
            value={total === undefined ? unknown : count(total)}
            tone={Boolean(total) && tone}
          >
            {data?.capped ? "Or more, since" : "Since"} {day(data?.days[0]?.date)}
          </Figure>
        )
      })}
    </>
  )
}

const Quiet = (): ReactNode => (
  <Empty
    icon={ShieldCheck}
    title="Nothing was blocked or held in this time"
    action={
      useSession().can("scanUpload") && (
        <Button component={Link} to="/scan" variant="default">
          Scan a project
        </Button>
      )
    }
  >
    Verdicts from scans, CI and the registry proxy appear here.
  </Empty>
)

/** Warnings are left out: they far outnumber the rest, and would flatten the chart. */
const stopping = kinds.filter(({ name }) => name !== "warned")

export const Activity = (): ReactNode => {
  const query = useTally()
  const whose =
    query.data?.scope === "user" ? "Your own packages, by day." : "Packages across the organisation, by day."
  return (
    <Section title="Blocked and held" description={query.data && whose}>
      <Loaded query={query}>
        {(tally) =>
          tally.stopped.length === 0 ? (
            <Quiet />
          ) : (
            <Bars
              label={stopping.map(({ name }) => `${count(totalOf(tally, name))} ${name}`).join(" and ")}
              points={tally.days.map((one) => ({ ...one, at: day(one.date).replace(/ \d+$/, "") }))}
              series={stopping}
              stacked
            />
          )
        }
      </Loaded>
    </Section>
  )
}

const columns: ReadonlyArray<Column<Tally["stopped"][number]>> = [
  { title: "Package", cell: (release) => <PackageLink {...release} /> },
  { title: "Verdict", cell: ({ action }) => <VerdictBadge action={action} /> },
  { title: "Times", right: true, wide: true, cell: ({ times }) => count(times) },
  { title: "Last", right: true, wide: true, cell: ({ last_at }) => <TimeAgo instant={last_at} /> },
]

export const RecentlyStopped = (): ReactNode => {
  const stopped = useTally().data?.stopped ?? []
  return (
    stopped.length > 0 && (
      <Section title="Last stopped">
        <DataTable
          label="Last stopped"
          rows={stopped.slice(0, 6)}
          columns={columns}
          keyOf={({ ecosystem, name, version, action }) => JSON.stringify([ecosystem, name, version, action])}
          empty={null}
        />
      </Section>
    )
  )
}
