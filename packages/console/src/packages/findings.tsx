import type { FindingView } from "@glacis/domain/policy/evaluation-result"
import { Group } from "@mantine/core"
import type { ReactNode } from "react"
import { ExploitedTag } from "../cve/cve-columns.tsx"
import { SeverityBadge, Tag } from "../design/badges.tsx"
import { percent, unknown } from "../design/format.ts"
import { type Column, DataTable } from "../design/lists/data-table.tsx"
import { Detail } from "../design/text.tsx"
import { IdLink } from "../search/links.tsx"
import { versionList } from "./affected-packages.tsx"

type Finding = FindingView & { readonly affected_versions?: ReadonlyArray<string> }

const columnsFor = (ofRelease: boolean): ReadonlyArray<Column<Finding>> => [
  {
    title: "Advisory",
    cell: ({ id, aliases, summary, actively_exploited, undetermined }) => (
      <>
        <Group gap="0 10px">
          {[...new Set([...aliases.filter((alias) => alias.startsWith("CVE-")), id])].map((one) => (
            <IdLink key={one} id={one} />
          ))}
          {actively_exploited && <ExploitedTag />}
          {ofRelease && undetermined && <Tag tone="caution">May apply</Tag>}
        </Group>
        <Detail lines={2}>{summary}</Detail>
      </>
    ),
  },
  {
    title: "Severity",
    cell: ({ malware, severity, cvss }) =>
      malware ? <Tag tone="danger">Malware</Tag> : <SeverityBadge severity={severity} score={cvss} />,
  },
  { title: "EPSS", right: true, wide: true, cell: ({ epss }) => percent(epss) },
  ofRelease
    ? { title: "Fixed in", wide: true, nowrap: true, cell: ({ fixed_version }) => fixed_version ?? "No fix" }
    : {
        title: "Affected",
        wide: true,
        cell: ({ affected_versions = [] }) => <Detail>{versionList(affected_versions) || unknown}</Detail>,
      },
]

interface Props {
  readonly findings: ReadonlyArray<Finding>
  /** Otherwise they are all of a package's advisories. */
  readonly ofRelease: boolean
  readonly empty: ReactNode
}

export const Findings = ({ findings, ofRelease, empty }: Props): ReactNode => (
  <DataTable label="Advisories" rows={findings} columns={columnsFor(ofRelease)} keyOf={({ id }) => id} empty={empty} />
)
