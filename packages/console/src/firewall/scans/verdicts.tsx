import { Button, Group, Modal, NativeSelect, Stack, TextInput } from "@mantine/core"
import { useDisclosure } from "@mantine/hooks"
import { type ReactNode, useState } from "react"
import type { ReplyOf } from "../../api/operations.ts"
import { useFilters, usePaging } from "../../design/address.ts"
import { SeverityBadge, Tag } from "../../design/badges.tsx"
import { counted, unknown } from "../../design/format.ts"
import { type Column, DataTable, Pager } from "../../design/lists/data-table.tsx"
import { Section } from "../../design/page.tsx"
import { Remark } from "../../design/states.tsx"
import { Detail, PageLink } from "../../design/text.tsx"
import { Findings } from "../../packages/findings.tsx"
import { VerdictTag } from "../../packages/verdict-tag.tsx"
import { packageAddress } from "../../search/addresses.ts"
import { PackageLink } from "../../search/links.tsx"
import { AskException } from "./ask-exception.tsx"
import type { ScanGaps } from "./gaps.tsx"

type Result = ReplyOf<"getScanReport">["blocked_packages"][number]

const releaseOf = ({ ecosystem, package: name, version }: Result) => ({ ecosystem, name, version })

const isMalware = ({ findings = [] }: Result): boolean =>
  findings.some(({ malware, undetermined }) => malware && !undetermined)

const reasonOf = ({ decided_by, matching_rules, notes = [] }: Result): string =>
  [
    decided_by?.kind === "default" ? "" : (decided_by?.reason ?? matching_rules.map(({ name }) => name).join(", ")),
    ...notes,
  ]
    .filter(Boolean)
    .join("; ")

const isBlockedMalware = ({ action, mpi }: Result): boolean => action === "block" && mpi.threat_type === "malware"

const MoveTo = ({ result }: { readonly result: Result }): ReactNode => {
  const { recommended_version: version = result.safe_upgrade_version, recommended_version_leaves: leaves = [] } = result
  return version ? (
    <>
      <PageLink to={packageAddress({ ...releaseOf(result), version })}>{version}</PageLink>
      {leaves.length > 0 && <Detail>Still has {counted(leaves.length, "advisory", "advisories")}</Detail>}
    </>
  ) : (
    unknown
  )
}

/** The findings as the scan saw them, which the package's page, being live, may no longer show. */
const FindingsOf = ({ result }: { readonly result: Result }): ReactNode => {
  const [opened, { open, close }] = useDisclosure()
  const { findings, unchecked } = result
  const [worst] = findings ?? []
  if (findings === undefined || worst === undefined) return findings === undefined || unchecked ? unknown : "None known"
  return (
    <Group gap={4} wrap="nowrap">
      {isMalware(result) ? <Tag tone="danger">Malware</Tag> : <SeverityBadge severity={worst.severity} />}
      <Button size="compact-xs" variant="subtle" onClick={open}>
        {counted(findings.length, "advisory", "advisories")}
      </Button>
      <Modal opened={opened} onClose={close} size="xl" title={`${result.package}@${result.version}`}>
        <Findings findings={findings} ofRelease empty={null} />
      </Modal>
    </Group>
  )
}

const columnsFor = (withFiles: boolean): ReadonlyArray<Column<Result>> => [
  {
    title: "Package",
    cell: (result) => (
      <>
        <PackageLink {...releaseOf(result)} />
        <Detail lines={2}>{reasonOf(result)}</Detail>
        {isBlockedMalware(result) && (
          <Detail>
            If it was ever installed, treat that machine as compromised, and replace the secrets that it could reach.
          </Detail>
        )}
        {withFiles && <Detail lines={1}>{result.files.join(", ")}</Detail>}
      </>
    ),
  },
  { title: "Findings", wide: true, nowrap: true, cell: (result) => <FindingsOf result={result} /> },
  { title: "Move to", wide: true, cell: (result) => <MoveTo result={result} /> },
  {
    title: "Verdict",
    right: true,
    cell: (result) => (
      <Stack gap={4} align="flex-end">
        <VerdictTag {...result} />
        {!isBlockedMalware(result) && (
          <AskException
            release={releaseOf(result)}
            action={result.action}
            malicious={isMalware(result)}
            floor={result.decided_by?.kind === "floor"}
          />
        )}
      </Stack>
    ),
  },
]

const views = {
  attention: {
    label: "To look at",
    shows: (one: Result) => one.action !== "allow" || Boolean(one.findings?.length || one.notes?.length),
  },
  stopped: {
    label: "Blocked or held",
    shows: ({ action }: Result) => action === "block" || action === "require_approval",
  },
  all: { label: "All", shows: () => true },
}

interface Props extends ScanGaps {
  readonly results: ReadonlyArray<Result>
  readonly description?: string
}

export const Verdicts = ({ results, unchecked, gaps = [], description }: Props): ReactNode => {
  const { oneOf, set } = useFilters()
  const view = oneOf("show", ["stopped", "all"]) ?? "attention"
  const [typed, setTyped] = useState("")
  const paging = usePaging(25)
  // Without extended fields, only the report says which packages have a gap.
  const reasons = new Map(unchecked.map(({ name, reason }) => [name, reason]))
  const withGaps = (one: Result): Result => {
    const reason = reasons.get(one.package)
    const ofFeeds = gaps.filter(
      ({ file, names, count }) => !file && (count > names.length || names.includes(one.package)),
    )
    return { ...one, gaps: ofFeeds, ...(reason !== undefined && { unchecked: reason }) }
  }
  const wanted = typed.trim().toLowerCase()
  const rows = results
    // A rule that matched only because data was missing is not shown on the result, since the gap is listed separately.
    .map((one) => (one.findings === undefined ? withGaps(one) : { ...one, ...one.on_known_facts }))
    .filter((one) =>
      wanted === "" ? views[view].shows(one) : `${one.package}@${one.version}`.toLowerCase().includes(wanted),
    )
  return (
    <Section
      title="Verdicts"
      description={description}
      actions={
        <>
          <TextInput
            size="xs"
            aria-label="Find a package"
            placeholder="Find a package"
            value={typed}
            onChange={(event) => {
              setTyped(event.target.value)
              if (paging.offset > 0) paging.goTo(1)
            }}
          />
          <NativeSelect
            size="xs"
            aria-label="Show"
            disabled={wanted !== ""}
            data={Object.entries(views).map(([value, { label }]) => ({ value, label }))}
            value={view}
            onChange={(event) => set({ show: event.target.value })}
          />
        </>
      }
    >
      <DataTable
        label="Verdicts"
        rows={rows.slice(paging.offset, paging.offset + paging.limit)}
        columns={columnsFor(new Set(results.flatMap(({ files }) => files)).size > 1)}
        keyOf={(result) => JSON.stringify(releaseOf(result))}
        empty={
          <Remark>{wanted === "" ? "No package is in this view." : "No package here has that in its name."}</Remark>
        }
      />
      <Pager paging={paging} total={rows.length} />
    </Section>
  )
}
