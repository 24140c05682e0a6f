import { Group, Stack, Text } from "@mantine/core"
import type { ReactNode } from "react"
import { useParams } from "react-router"
import { useSession } from "../access/session.ts"
import { TierHint } from "../access/tier-hint.tsx"
import type { ItemOf, ReplyOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { usePaging } from "../design/address.ts"
import { SeverityBadge } from "../design/badges.tsx"
import { Facts } from "../design/charts/figures.tsx"
import { day, words } from "../design/format.ts"
import type { Column } from "../design/lists/data-table.tsx"
import { Listing, pageInput } from "../design/lists/listing.tsx"
import { Columns, Page, Section } from "../design/page.tsx"
import { Loaded, Remark } from "../design/states.tsx"
import { OutsideLink } from "../design/text.tsx"
import { IdLink } from "../search/links.tsx"
import { WithFeeds } from "../sync/with-feeds.tsx"
import { weaknessFeeds } from "./feeds.ts"

type Cwe = ReplyOf<"getCwe">

const columns: ReadonlyArray<Column<ItemOf<"listExploitedCvesOfCwe">>> = [
  { title: "CVE", cell: ({ cve_id }) => <IdLink id={cve_id} /> },
  { title: "Severity", cell: ({ severity }) => <SeverityBadge severity={severity} /> },
  { title: "In KEV since", right: true, nowrap: true, cell: ({ kev_added_at }) => day(kev_added_at) },
]

const Exploited = ({ id }: { readonly id: string }): ReactNode => {
  const paging = usePaging(10)
  return (
    <Listing
      label="Exploited CVEs"
      query={useApi("listExploitedCvesOfCwe", { cwe_id: id, ...pageInput(paging) })}
      paging={paging}
      columns={columns}
      keyOf={({ cve_id }) => cve_id}
      empty={<Remark>No loaded feed knows of one.</Remark>}
    />
  )
}

const known = (token: string | undefined): string | undefined =>
  token && token !== "UNKNOWN" ? words(token) : undefined

const Classification = ({ cwe }: { readonly cwe: Cwe }): ReactNode => {
  const parents = [...new Set(cwe.parents?.map(({ cwe_id }) => `CWE-${cwe_id}`))]
  return (
    <Section title="Classification">
      <Facts
        of={{
          "CWE Top 25": cwe.cwe_top25_rank && `Rank ${cwe.cwe_top25_rank}`,
          "OWASP Top 10": cwe.owasp_2025 ?? cwe.owasp_2021 ?? cwe.owasp_2017,
          "Share of CVEs": cwe.percentage === undefined ? known(cwe.frequency_band) : `${cwe.percentage}%`,
          Risk: known(cwe.risk),
          "Usual impact": known(cwe.impact),
          "Chance of exploit": cwe.likelihood_of_exploit,
          Abstraction: cwe.abstraction,
          "A kind of": parents.length > 0 && (
            <Group gap="0 8px">
              {parents.map((id) => (
                <IdLink key={id} id={id} />
              ))}
            </Group>
          ),
          Source: (
            <OutsideLink href={`https://cwe.mitre.org/data/definitions/${cwe.id.slice(4)}.html`}>MITRE CWE</OutsideLink>
          ),
        }}
      />
      <TierHint tier="pro">Risk, impact and frequency</TierHint>
    </Section>
  )
}

const Details = ({ cwe }: { readonly cwe: Cwe }): ReactNode => (
  <Columns aside={<Classification cwe={cwe} />}>
    <Section title={cwe.name ?? "Not in the catalogue"}>
      <Stack gap="sm">
        {[cwe.description ?? "CVEs name it, but MITRE's catalogue does not.", cwe.extended_description].map(
          (text) =>
            text && (
              <Text key={text} size="sm" lh={1.6}>
                {text}
              </Text>
            ),
        )}
      </Stack>
    </Section>
    {useSession().can("listExploitedCvesOfCwe") && (
      <Section title="Exploited CVEs" description="Listed by CISA, or seen by honeypots.">
        <WithFeeds needs={["kev"]}>
          <Exploited id={cwe.id} />
        </WithFeeds>
      </Section>
    )}
  </Columns>
)

const Weakness = ({ id }: { readonly id: string }): ReactNode => (
  <Loaded query={useApi("getCwe", { cwe_id: id })}>{(cwe) => <Details cwe={cwe} />}</Loaded>
)

export default function CwePage(): ReactNode {
  const { id = "" } = useParams()
  return (
    <Page title={/^\d+$/.test(id) ? `CWE-${id}` : id.toUpperCase()}>
      <WithFeeds needs={weaknessFeeds}>
        <Weakness id={id} />
      </WithFeeds>
    </Page>
  )
}
