import { SegmentedControl, Stack, Tabs } from "@mantine/core"
import type { ReactNode } from "react"
import { useApi } from "../api/queries.ts"
import { useFilters } from "../design/address.ts"
import { Lines, type Series } from "../design/charts/charts.tsx"
import { Page, Section } from "../design/page.tsx"
import { Loaded, Remark } from "../design/states.tsx"
import { OutsideLink } from "../design/text.tsx"
import { EndingSoon } from "../lifecycle/ending-soon.tsx"
import { IdLink } from "../search/links.tsx"
import { WithFeeds } from "../sync/with-feeds.tsx"
import { weaknessFeeds } from "./feeds.ts"
import { Shares } from "./shares.tsx"

const colors: ReadonlyArray<Series["color"]> = ["blue", "red", "green", "orange", "violet"]

/** Earlier years have few CVEs with a weakness, and their shares jump about. */
const yearsShown = 12

/** MITRE puts the name that people use in quotes at the end. */
const shortName = (name: string | null | undefined): string => /\('(.+)'\)$/.exec(name ?? "")?.[1] ?? name ?? ""

interface Trend {
  readonly name: string
  readonly years: ReadonlyArray<{ readonly year: number; readonly percentage: number }>
}

const Trends = ({ label, trends }: { readonly label: string; readonly trends: ReadonlyArray<Trend> }): ReactNode => {
  const series = colors.flatMap((color, at) =>
    trends[at] ? [{ name: `share${at}`, label: trends[at].name, color }] : [],
  )
  const points = (trends[0]?.years ?? [])
    .map(({ year }, row) => ({
      at: String(year),
      ...Object.fromEntries(series.map(({ name }, at) => [name, trends[at]?.years[row]?.percentage])),
    }))
    .slice(-yearsShown)
  return (
    <Section title={label} description="Each one's share of the year's CVEs that have a weakness.">
      <Lines label={label} points={points} series={series} format={(share) => `${share}%`} />
    </Section>
  )
}

const sharesExplained = "Shares of the CVEs that have a weakness, and of those in CISA's KEV. One CVE can have several."

const Weaknesses = (): ReactNode => (
  <>
    <Loaded query={useApi("getCweAnalysis", {})}>
      {({ yearly_trends, top_cwes }) => (
        <Trends
          label="The five commonest weaknesses"
          trends={yearly_trends.map(({ cwe_id, years }) => {
            const name = shortName(top_cwes.find((cwe) => cwe.cwe_id === cwe_id)?.name)
            return { name: `${cwe_id} ${name.length > 30 ? `${name.slice(0, 28)}…` : name}`, years }
          })}
        />
      )}
    </Loaded>
    <Loaded query={useApi("getCweTop25", {})}>
      {({ year, top_25 }) => (
        <Section title={`CWE Top 25${year === null ? "" : ` of ${year}`}`} description={sharesExplained}>
          <Shares
            title="Weakness"
            shares={top_25.map((cwe) => ({
              ...cwe,
              key: cwe.cwe_id,
              name: (
                <>
                  <IdLink id={cwe.cwe_id} /> {shortName(cwe.name)}
                </>
              ),
            }))}
          />
        </Section>
      )}
    </Loaded>
  </>
)

const Owasp = (): ReactNode => {
  const { get, set } = useFilters()
  return (
    <Loaded query={useApi("getOwaspAnalysis", {})}>
      {({ editions }) => {
        const edition = editions.find(({ year }) => String(year) === get("edition")) ?? editions[0]
        if (edition === undefined) return <Remark>The loaded CWE catalogue has no OWASP Top 10.</Remark>
        const { year, categories } = edition
        return (
          <>
            <Section
              title={`OWASP Top 10 of ${year}`}
              description={sharesExplained}
              actions={
                <SegmentedControl
                  size="xs"
                  aria-label="Edition"
                  data={editions.map((one) => String(one.year))}
                  value={String(year)}
                  onChange={(value) => set({ edition: value })}
                />
              }
            >
              <Shares
                title="Category"
                shares={categories.map((one) => ({
                  ...one,
                  key: one.name,
                  name: <OutsideLink href={one.url}>{one.name}</OutsideLink>,
                }))}
              />
            </Section>
            <Trends
              label="The five commonest categories"
              trends={categories
                .toSorted((a, b) => b.percentage - a.percentage)
                .map(({ name, yearly_trend }) => ({ name: name.replace(/^\S+ - /, ""), years: yearly_trend }))}
            />
          </>
        )
      }}
    </Loaded>
  )
}

const views = [
  {
    name: "cwe",
    title: "Weaknesses",
    content: (
      <WithFeeds needs={weaknessFeeds}>
        <Weaknesses />
      </WithFeeds>
    ),
  },
  {
    name: "owasp",
    title: "OWASP",
    content: (
      <WithFeeds needs={weaknessFeeds}>
        <Owasp />
      </WithFeeds>
    ),
  },
  { name: "eol", title: "End of life", content: <EndingSoon /> },
]

export default function AnalysisPage(): ReactNode {
  const { oneOf, set } = useFilters()
  const view = oneOf(
    "view",
    views.map(({ name }) => name),
  )
  return (
    <Page
      title="Analysis"
      description="Which kinds of flaw are found, which are attacked, and what loses support next."
    >
      <Tabs value={view ?? "cwe"} onChange={(value) => set({ view: value })} keepMounted={false}>
        <Tabs.List mb="md">
          {views.map(({ name, title }) => (
            <Tabs.Tab key={name} value={name}>
              {title}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {views.map(({ name, content }) => (
          <Tabs.Panel key={name} value={name}>
            <Stack>{content}</Stack>
          </Tabs.Panel>
        ))}
      </Tabs>
    </Page>
  )
}
