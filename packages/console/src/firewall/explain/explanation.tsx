import { Group, Stack, Text, Timeline } from "@mantine/core"
import { Check, Flag } from "lucide-react"
import type { ReactNode } from "react"
import { Name } from "../../access/names.tsx"
import { useSession } from "../../access/session.ts"
import { useAddress } from "../../access/tenant.tsx"
import type { ReplyOf } from "../../api/operations.ts"
import { Tag } from "../../design/badges.tsx"
import { day } from "../../design/format.ts"
import { type Column, DataTable } from "../../design/lists/data-table.tsx"
import { RowTitle } from "../../design/lists/listing.tsx"
import { Section } from "../../design/page.tsx"
import { Detail, PageLink } from "../../design/text.tsx"
import { EntryTags } from "../allowlist/entry-tags.tsx"
import { scopes } from "../release.tsx"
import { ActionTag } from "../rules/action-tag.tsx"
import { describeConditions } from "../rules/conditions.ts"

type Explained = ReplyOf<"explainDecision">
type Entry = Explained["cascade"][number]["entries"][number]
type WeighedRule = Explained["rules"][number]

const decides = (
  <Tag tone="info" icon={Flag}>
    Decides
  </Tag>
)

const entryOutcomes: Readonly<Record<Entry["outcome"], ReactNode>> = {
  decides,
  outranked: <Tag>Outranked</Tag>,
  expired: <Tag>Expired</Tag>,
  other_release: <Tag>Another release</Tag>,
  void_for_malware: <Tag tone="danger">Void for malware</Tag>,
}

const EntryLine = ({ entry }: { readonly entry: Entry }): ReactNode => (
  <Group gap="xs" justify="space-between">
    <Group gap="xs">
      <EntryTags {...entry} />
      <Text size="sm" style={{ overflowWrap: "anywhere" }}>
        {entry.version ?? "every version"}
        {entry.expires_at && `, until ${day(entry.expires_at)}`}
      </Text>
    </Group>
    {entryOutcomes[entry.outcome]}
  </Group>
)

export const Cascade = ({ cascade }: Pick<Explained, "cascade">): ReactNode => (
  <Section title="1. Allowlist" description="Floors decide first, and then the narrowest scope.">
    <Timeline bulletSize={28} lineWidth={2} mt="md">
      {cascade.map(({ scope, scope_ref, entries }) => {
        const { label, icon: Icon } = scopes[scope]
        const title = (
          <Text span size="sm" fw={550}>
            {label} {scope_ref && <Name id={scope_ref} />}
          </Text>
        )
        return (
          <Timeline.Item key={`${scope} ${scope_ref}`} bullet={<Icon size={14} />} title={title}>
            <Stack gap={6}>
              {entries.length === 0 && <Detail>No entry for this package</Detail>}
              {entries.map((entry) => (
                <EntryLine key={entry.entry_id} entry={entry} />
              ))}
            </Stack>
          </Timeline.Item>
        )
      })}
    </Timeline>
  </Section>
)

const ruleOutcomes: Readonly<Record<WeighedRule["outcome"], ReactNode>> = {
  decides,
  matches: <Tag icon={Check}>Matches</Tag>,
  skipped: <Tag tone="caution">Skipped</Tag>,
  no_match: <Detail>No match</Detail>,
}

const order = Object.keys(ruleOutcomes)

export const Rules = ({ rules }: Pick<Explained, "rules">): ReactNode => {
  const [address, writes] = [useAddress(), useSession().can("updateRule")]
  const columns: ReadonlyArray<Column<WeighedRule>> = [
    {
      title: "Rule",
      cell: ({ rule_id, name, conditions, unknown_conditions }) => (
        <>
          <RowTitle>{writes ? <PageLink to={address(`/rules/${rule_id}`)}>{name}</PageLink> : name}</RowTitle>
          <Detail>{describeConditions(conditions, unknown_conditions)}</Detail>
        </>
      ),
    },
    { title: "Action", wide: true, cell: ({ action }) => <ActionTag action={action} /> },
    { title: "Outcome", nowrap: true, cell: ({ outcome }) => ruleOutcomes[outcome] },
  ]
  return (
    <Section
      title="2. Rules"
      description="Where no entry decides, the strongest match does. With no match, it is allowed."
    >
      <DataTable
        label="Rules"
        rows={rules.toSorted((a, b) => order.indexOf(a.outcome) - order.indexOf(b.outcome))}
        columns={columns}
        keyOf={({ rule_id }) => rule_id}
        empty={<Detail>No rule is enabled.</Detail>}
      />
    </Section>
  )
}
