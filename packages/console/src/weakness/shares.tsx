import type { ReactNode } from "react"
import { Meter } from "../design/charts/figures.tsx"
import { unknown } from "../design/format.ts"
import { type Column, DataTable } from "../design/lists/data-table.tsx"
import { Remark } from "../design/states.tsx"

export interface Share {
  readonly key: string
  readonly name: ReactNode
  readonly percentage: number
  /** Absent while KEV is not loaded. */
  readonly kev_percentage?: number | undefined
}

interface Props {
  readonly title: string
  readonly shares: ReadonlyArray<Share>
}

/** Shares of all CVEs beside shares of the exploited ones, on one scale. */
export const Shares = ({ title, shares }: Props): ReactNode => {
  const largest = Math.max(1, ...shares.flatMap(({ percentage, kev_percentage = 0 }) => [percentage, kev_percentage]))
  const meter = (share: number | undefined, color: string): ReactNode =>
    share === undefined ? unknown : <Meter fraction={share / largest} color={color}>{`${share.toFixed(1)}%`}</Meter>
  const columns: ReadonlyArray<Column<Share>> = [
    { title, cell: ({ name }) => <div className="breaks">{name}</div> },
    { title: "All CVEs", width: "24%", cell: ({ percentage }) => meter(percentage, "var(--chart-blue)") },
    { title: "Exploited", width: "24%", cell: ({ kev_percentage }) => meter(kev_percentage, "var(--chart-red)") },
  ]
  return (
    <DataTable
      label={`Shares by ${title.toLowerCase()}`}
      rows={shares}
      columns={columns}
      keyOf={({ key }) => key}
      empty={<Remark>No loaded CVE has been classified.</Remark>}
    />
  )
}
