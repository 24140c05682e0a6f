import { Group, Text } from "@mantine/core"
import type { ReactNode } from "react"
import type { ItemOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { usePaging } from "../design/address.ts"
import { SeverityBadge, Tag } from "../design/badges.tsx"
import { unknown } from "../design/format.ts"
import type { Column } from "../design/lists/data-table.tsx"
import { Listing, pageInput } from "../design/lists/listing.tsx"
import { Section } from "../design/page.tsx"
import { Remark } from "../design/states.tsx"
import { PageLink } from "../design/text.tsx"
import { type Named, packageAddress, purlOf } from "../search/addresses.ts"
import { VerdictTag } from "./verdict-tag.tsx"

type Release = ItemOf<"listReleaseVerdicts">

const findingsOf = ({ malicious, findings, severity, unchecked }: Release): ReactNode => {
  if (malicious) return <Tag tone="danger">Malware</Tag>
  if (findings === 0) return unchecked ? unknown : "None known"
  return (
    <Group gap="xs" wrap="nowrap">
      {findings}
      <SeverityBadge severity={severity} />
    </Group>
  )
}

export const Releases = ({ ecosystem, name }: Named): ReactNode => {
  const paging = usePaging(10, "versions")
  const query = useApi("listReleaseVerdicts", {
    purl: purlOf({ ecosystem, name }),
    ...pageInput(paging),
  })
  const link = (version: string): ReactNode =>
    version ? <PageLink to={packageAddress({ ecosystem, name, version })}>{version}</PageLink> : unknown
  const columns: ReadonlyArray<Column<Release>> = [
    { title: "Version", cell: ({ version }) => link(version) },
    { title: "Verdict", cell: (release) => <VerdictTag {...release} /> },
    { title: "Advisories", cell: findingsOf },
    {
      title: "Why",
      wide: true,
      cell: ({ reason }) => (
        <Text size="xs" c="dimmed" lineClamp={2} maw={420}>
          {reason}
        </Text>
      ),
    },
    { title: "Move to", wide: true, cell: ({ recommended_version }) => link(recommended_version) },
  ]
  return (
    <Section
      title="Versions"
      description={
        query.data?.known_from === "advisories" &&
        "No registry listed this package's releases, so these are the versions that advisories name."
      }
    >
      <Listing
        label="Versions"
        query={query}
        paging={paging}
        columns={columns}
        keyOf={({ version }) => version}
        empty={<Remark>No version is known. Type one above to have it judged.</Remark>}
      />
    </Section>
  )
}
