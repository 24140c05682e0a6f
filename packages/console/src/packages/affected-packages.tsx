import { Box } from "@mantine/core"
import type { ReactNode } from "react"
import { useSession } from "../access/session.ts"
import { TierHint } from "../access/tier-hint.tsx"
import type { ItemOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { usePaging } from "../design/address.ts"
import { abridged } from "../design/format.ts"
import { type Column, DataTable, Pager } from "../design/lists/data-table.tsx"
import { pageInput } from "../design/lists/listing.tsx"
import { Section } from "../design/page.tsx"
import { Loaded, Remark } from "../design/states.tsx"
import { Detail } from "../design/text.tsx"
import { IdLink, PackageLink } from "../search/links.tsx"

type Affected = ItemOf<"listPackagesOfCve">

/** A record can list hundreds of versions one by one. */
export const versionList = (versions: ReadonlyArray<string>): string => abridged(versions, 8)

const columns: ReadonlyArray<Column<Affected>> = [
  {
    title: "Package",
    cell: ({ ecosystem, name, advisory_ids }) => (
      <>
        <PackageLink ecosystem={ecosystem} name={name} />
        <Detail>
          {ecosystem}
          {advisory_ids.map((id) => (
            <span key={id}>
              {" "}
              · <IdLink id={id} />
            </span>
          ))}
        </Detail>
      </>
    ),
  },
  {
    title: "Affected",
    cell: ({ affected_versions }) => <div className="breaks">{versionList(affected_versions)}</div>,
  },
  { title: "Fixed in", wide: true, cell: ({ fixed_versions }) => versionList(fixed_versions) || "No fix" },
]

export const AffectedPackages = ({ packages }: { readonly packages: ReadonlyArray<Affected> }): ReactNode => (
  <DataTable
    label="Affected packages"
    rows={packages}
    columns={columns}
    keyOf={({ ecosystem, name }) => `${ecosystem} ${name}`}
    empty={<Remark>No loaded advisory ties it to a package.</Remark>}
  />
)

/** Finding nothing says nothing about these. */
export const NotSynced = ({ ecosystems }: { readonly ecosystems: ReadonlyArray<string> }): ReactNode =>
  ecosystems.length > 0 && (
    <Box mt="xs">
      <Detail>Not synced, so not covered: {ecosystems.join(", ")}.</Detail>
    </Box>
  )

const Listed = ({ id }: { readonly id: string }): ReactNode => {
  const paging = usePaging(10, "packages")
  return (
    <Loaded query={useApi("listPackagesOfCve", { cve_id: id, ...pageInput(paging) })}>
      {({ items, total, not_synced }) => (
        <>
          <AffectedPackages packages={items} />
          <Pager paging={paging} total={total} />
          <NotSynced ecosystems={not_synced} />
        </>
      )}
    </Loaded>
  )
}

export const PackagesOfCve = ({ id }: { readonly id: string }): ReactNode => (
  <Section title="Affected packages">
    {useSession().can("listPackagesOfCve") && <Listed id={id} />}
    <TierHint tier="registered">Packages and their fixes</TierHint>
  </Section>
)
