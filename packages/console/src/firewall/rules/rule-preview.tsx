import type { PackageRef } from "@glacis/domain/packages/ecosystem"
import type { RuleDraft } from "@glacis/domain/policy/rules/rule"
import { Button, Group, Stack, Text } from "@mantine/core"
import { useDebouncedValue } from "@mantine/hooks"
import { ArrowRight, FlaskConical } from "lucide-react"
import { type ReactNode, useState } from "react"
import { useTenant } from "../../access/tenant.tsx"
import type { ReplyOf } from "../../api/operations.ts"
import { useApi } from "../../api/queries.ts"
import { VerdictBadge } from "../../design/badges.tsx"
import { counted } from "../../design/format.ts"
import { type Column, DataTable } from "../../design/lists/data-table.tsx"
import { RowTitle } from "../../design/lists/listing.tsx"
import { Section } from "../../design/page.tsx"
import { Empty, Loaded, Loading, Notice } from "../../design/states.tsx"
import { Detail } from "../../design/text.tsx"
import { blankRelease, ReleaseFields, tidyRelease } from "../release-fields.tsx"

type Result = ReplyOf<"previewRules">["results"][number]

const keyOf = ({ ecosystem, name, version }: PackageRef): string => `${ecosystem} ${name}@${version}`

const keyOfResult = (result: Result): string => keyOf({ ...result, name: result.package })

const columns: ReadonlyArray<Column<Result>> = [
  {
    title: "Package",
    cell: (result) => (
      <>
        <RowTitle>{`${result.package}@${result.version}`}</RowTitle>
        <Detail>{result.decided_by?.reason}</Detail>
      </>
    ),
  },
  {
    title: "Verdict",
    right: true,
    cell: ({ action, current_action }) => (
      <Group gap={4} justify="flex-end">
        {action !== current_action && (
          <>
            <VerdictBadge action={current_action} />
            <ArrowRight size={14} role="img" aria-label="becomes" />
          </>
        )}
        <VerdictBadge action={action} />
      </Group>
    ),
  },
]

interface Props {
  readonly draft: RuleDraft
  /** The tenant's other rules. */
  readonly others: ReadonlyArray<RuleDraft>
}

const Verdicts = ({
  draft,
  others,
  added,
  logged,
}: Props & Record<"added" | "logged", ReadonlyArray<PackageRef>>): ReactNode => {
  const [settled] = useDebouncedValue(draft, 400)
  const packages = [...new Map([...added, ...logged].map((release) => [keyOf(release), release])).values()]
  const complete = Object.values(settled.conditions).every((value) => !Number.isNaN(value) && String(value) !== "")
  const rules = [...others, { ...settled, name: settled.name.trim() || "This rule", priority: 0, notifications: [] }]
  const query = useApi(
    "previewRules",
    { rules, packages, org_id: useTenant() },
    { enabled: complete && packages.length > 0 },
  )
  if (packages.length === 0) {
    return (
      <Empty icon={FlaskConical} title="Nothing to try it on yet">
        Name a release above.
      </Empty>
    )
  }
  if (settled !== draft) return <Loading />
  if (!complete) return <Notice tone="neutral">Fill in every condition to see what the rule would change.</Notice>
  const asked = new Set(added.map(keyOf))
  return (
    <Loaded query={query}>
      {({ results, changed }) => (
        <>
          <Notice
            tone={changed === 0 ? "neutral" : "info"}
            title={`${changed} of ${counted(results.length, "verdict")} would change`}
          />
          <DataTable
            label="Verdicts under the draft"
            rows={results.filter((result) => result.action !== result.current_action || asked.has(keyOfResult(result)))}
            columns={columns}
            keyOf={keyOfResult}
            empty={null}
          />
        </>
      )}
    </Loaded>
  )
}

export const RulePreview = (props: Props): ReactNode => {
  const [typed, setTyped] = useState(blankRelease)
  const [added, setAdded] = useState<ReadonlyArray<PackageRef>>([])
  const audit = useApi("listFirewallAudit", { limit: 200, org_id: useTenant() })
  return (
    <Section
      title="Preview"
      description="Your own verdicts under this draft, for the audit log's latest releases and any that you name."
    >
      <Stack gap="sm">
        <form
          onSubmit={(event) => {
            event.preventDefault()
            setAdded([tidyRelease(typed), ...added])
            setTyped({ ...blankRelease, ecosystem: typed.ecosystem })
          }}
        >
          <ReleaseFields value={typed} onChange={setTyped} />
          <Group justify="space-between" mt="xs" wrap="nowrap">
            <Text size="xs" c="dimmed">
              Plain allows are not logged, so name those.
            </Text>
            <Button type="submit" variant="default" size="xs" flex="none">
              Try it
            </Button>
          </Group>
        </form>
        <Loaded query={audit}>
          {({ items }) => (
            <Verdicts
              {...props}
              added={added}
              logged={items
                .filter(({ ecosystem, package_version }) => ecosystem && package_version)
                .map((row) => ({ ecosystem: row.ecosystem, name: row.package_name, version: row.package_version }))}
            />
          )}
        </Loaded>
      </Stack>
    </Section>
  )
}
