import { Group } from "@mantine/core"
import type { ReactNode } from "react"
import { useParams } from "react-router"
import type { ReplyOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { SeverityBadge, Tag } from "../design/badges.tsx"
import { Facts } from "../design/charts/figures.tsx"
import { day } from "../design/format.ts"
import { Markdown } from "../design/markdown.tsx"
import { Columns, Page, Section } from "../design/page.tsx"
import { References } from "../design/references.tsx"
import { Loaded, Remark } from "../design/states.tsx"
import { IdLink } from "../search/links.tsx"
import { AffectedPackages } from "./affected-packages.tsx"

const Advisory = ({ advisory }: { readonly advisory: ReplyOf<"getPackageAdvisory"> }): ReactNode => {
  const { summary, details, severity, cvss, malware, published, aliases, references, packages } = advisory
  const facts = {
    Severity: malware ? <Tag tone="danger">Malware</Tag> : <SeverityBadge severity={severity} score={cvss} />,
    Published: day(published),
    // Another database's record may not be among the loaded ones.
    "Also known as": aliases.length > 0 && (
      <Group gap="0 8px">
        {aliases.map((id) => (id.startsWith("CVE-") ? <IdLink key={id} id={id} /> : <span key={id}>{id}</span>))}
      </Group>
    ),
  }
  return (
    <Columns
      aside={
        <>
          <Section title="Record">
            <Facts of={facts} />
          </Section>
          <References urls={references} />
        </>
      }
    >
      <Section title={summary || "Description"}>
        {details ? (
          <Markdown>{details}</Markdown>
        ) : (
          <Remark>
            {malware
              ? "A malware report's text is withheld, since it may quote the attacker's addresses."
              : "The record has no further text."}
          </Remark>
        )}
      </Section>
      <Section title="Affected packages">
        <AffectedPackages packages={packages} />
      </Section>
    </Columns>
  )
}

export default function AdvisoryPage(): ReactNode {
  const { id = "" } = useParams()
  const query = useApi("getPackageAdvisory", { advisory_id: id })
  return (
    <Page title={query.data?.id ?? id}>
      <Loaded query={query}>{(advisory) => <Advisory advisory={advisory} />}</Loaded>
    </Page>
  )
}
