import type { Rule } from "@glacis/domain/policy/rules/rule"
import { Button, Menu, Switch } from "@mantine/core"
import { ChevronDown, Plus, ShieldOff, Trash2 } from "lucide-react"
import type { ReactNode } from "react"
import { Link } from "react-router"
import { useSession } from "../../access/session.ts"
import { TenantPage, useAddress } from "../../access/tenant.tsx"
import { api } from "../../api/client.ts"
import { useAction, useApi } from "../../api/queries.ts"
import { usePaging } from "../../design/address.ts"
import { Tag } from "../../design/badges.tsx"
import { counted, unknown } from "../../design/format.ts"
import { Confirm } from "../../design/forms/form.tsx"
import { type Column, DataTable, Pager } from "../../design/lists/data-table.tsx"
import { actionsColumn, Panel, RowTitle } from "../../design/lists/listing.tsx"
import { ActionError, Empty, Loaded } from "../../design/states.tsx"
import { Detail, PageLink } from "../../design/text.tsx"
import { ActionTag } from "./action-tag.tsx"
import { describeConditions } from "./conditions.ts"
import { useRules } from "./rules.ts"

const NewRuleButtons = (): ReactNode => {
  const address = useAddress()
  const templates = useApi("listRuleTemplates", {})
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <Button variant="default" rightSection={<ChevronDown size={14} />}>
            From a template
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <Loaded query={templates}>
            {({ items }) =>
              [false, true].flatMap((starters) => [
                <Menu.Label key={String(starters)}>{starters ? "The starter rules" : "Stricter"}</Menu.Label>,
                ...items
                  .filter(({ starter }) => starter === starters)
                  .map(({ template, name }) => (
                    <Menu.Item key={template} component={Link} to={address("/rules/new", { template })}>
                      {name}
                    </Menu.Item>
                  )),
              ])
            }
          </Loaded>
        </Menu.Dropdown>
      </Menu>
      <Button component={Link} to={address("/rules/new")} leftSection={<Plus size={16} />}>
        New rule
      </Button>
    </>
  )
}

const deletion = actionsColumn<Rule>(({ rule_id, name }) => (
  <Confirm title={`Delete ${name}`} icon={Trash2} submit="Delete" run={() => api("deleteRule", { rule_id })}>
    What only this rule stops will be allowed. To keep it for later, switch it off instead.
  </Confirm>
))

export default function RulesPage(): ReactNode {
  const [address, paging, update] = [useAddress(), usePaging(50), useAction("updateRule")]
  const writes = useSession().can("updateRule")
  const columns: ReadonlyArray<Column<Rule>> = [
    {
      title: "On",
      cell: ({ rule_id, name, enabled }) =>
        writes ? (
          <Switch aria-label={name} checked={enabled} onChange={() => update.mutate({ rule_id, enabled: !enabled })} />
        ) : (
          // A disabled switch is grey either way, and reads as off.
          <Tag tone={enabled ? "good" : "neutral"}>{enabled ? "On" : "Off"}</Tag>
        ),
    },
    {
      title: "Rule",
      main: true,
      cell: ({ rule_id, name, conditions }) => (
        <>
          <RowTitle>{writes ? <PageLink to={address(`/rules/${rule_id}`)}>{name}</PageLink> : name}</RowTitle>
          <Detail>{describeConditions(conditions)}</Detail>
        </>
      ),
    },
    { title: "Action", wide: true, cell: ({ action }) => <ActionTag action={action} /> },
    { title: "Unknown facts", wide: true, cell: ({ on_unknown }) => (on_unknown === "skip" ? "Skip" : "Apply") },
    {
      title: "Notifies",
      wide: true,
      cell: ({ notifications: { length } }) => (length === 0 ? unknown : counted(length, "target")),
    },
    ...(writes ? [{ ...deletion, title: "Delete" }] : []),
  ]
  return (
    <TenantPage
      title="Rules"
      description="Of the rules that match, the strongest action wins."
      actions={writes && <NewRuleButtons />}
    >
      <ActionError error={update.error} />
      <Panel>
        <Loaded query={useRules()}>
          {({ items, total }) => (
            <>
              <DataTable
                label="Rules"
                rows={items
                  .toSorted((a, b) => a.priority - b.priority)
                  .slice(paging.offset, paging.offset + paging.limit)}
                columns={columns}
                keyOf={({ rule_id }) => rule_id}
                empty={
                  <Empty icon={ShieldOff} title="No rules">
                    Without a rule everything is allowed, malware too. The template "Block malware" is a start.
                  </Empty>
                }
              />
              <Pager paging={paging} total={total} />
            </>
          )}
        </Loaded>
      </Panel>
    </TenantPage>
  )
}
