import "@mantine/charts/styles.css"
import { BarChart, LineChart } from "@mantine/charts"
import type { ReactNode } from "react"
import { count } from "../format.ts"

export interface Series {
  /** The key of its value in each point. */
  readonly name: string
  readonly label: string
  readonly color: "red" | "orange" | "yellow" | "blue" | "green" | "violet"
}

interface Props {
  /** Says in words what the chart shows. */
  readonly label: string
  readonly points: ReadonlyArray<{ readonly at: string }>
  readonly series: ReadonlyArray<Series>
  readonly format?: (value: number) => string
}

const margin = { top: 10, right: 4 }

const chartProps = ({ label, points, series, format = count }: Props) => ({
  role: "figure",
  "aria-label": label,
  h: 240,
  data: [...points],
  dataKey: "at",
  series: series.map((one) => ({ ...one, color: `var(--chart-${one.color})` })),
  valueFormatter: format,
  withLegend: series.length > 1,
  legendProps: { verticalAlign: "bottom", itemSorter: null } as const,
  tickLine: "none" as const,
  strokeDasharray: "0",
  xAxisProps: { minTickGap: 16 },
  yAxisProps: { allowDecimals: false, width: 44 },
})

export const Bars = ({ stacked, ...props }: Props & { readonly stacked?: boolean }): ReactNode => (
  <BarChart {...chartProps(props)} type={stacked ? "stacked" : "default"} maxBarWidth={36} barChartProps={{ margin }} />
)

export const Lines = (props: Props): ReactNode => (
  <LineChart
    {...chartProps(props)}
    h={{ base: 420, sm: 300 }}
    curveType="linear"
    withDots={props.points.length < 3}
    lineChartProps={{ margin }}
  />
)
