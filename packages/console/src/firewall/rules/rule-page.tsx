import type { Rule, RuleDraft } from "@glacis/domain/policy/rules/rule"
import { Divider, SimpleGrid } from "@mantine/core"
import type { ReactNode } from "react"
import { useNavigate, useParams } from "react-router"
import { Name } from "../../access/names.tsx"
import { useAddress, useTenant } from "../../access/tenant.tsx"
import { api } from "../../api/client.ts"
import { useApi } from "../../api/queries.ts"
import { useFilters } from "../../design/address.ts"
import { changedFields, mergedList } from "../../design/forms/changes.ts"
import {
  CheckField,
  Choice,
  FieldRow,
  NoteField,
  NumberField,
  TextField,
  useFields,
} from "../../design/forms/fields.tsx"
import { Form } from "../../design/forms/form.tsx"
import { Page, Section } from "../../design/page.tsx"
import { Empty, Loaded, Loading } from "../../design/states.tsx"
import { PageLink } from "../../design/text.tsx"
import { SendTest } from "../notifications/send-test.tsx"
import { ConditionFields } from "./condition-fields.tsx"
import { RulePreview } from "./rule-preview.tsx"
import { mostRules, ruleActions, useRules } from "./rules.ts"

const blank: RuleDraft = {
  name: "",
  action: "warn",
  conditions: {},
  priority: 100,
  enabled: true,
  on_unknown: "skip",
  notifications: [],
}

interface Props {
  readonly start: RuleDraft
  /** Absent for a new rule. */
  readonly ruleId?: string
  readonly stored: ReadonlyArray<Rule>
}

const Editor = ({ start: opened, ruleId, stored }: Props): ReactNode => {
  const [draft, field, set, start] = useFields(opened)
  const [org_id, address, navigate] = [useTenant(), useAddress(), useNavigate()]
  const save = async (): Promise<Rule> => {
    const rule = { ...draft, notifications: draft.notifications.map((line) => line.trim()).filter(Boolean) }
    if (ruleId === undefined) return api("createRule", { ...rule, org_id })
    // The server replaces conditions and targets whole, so the changes go on top of what it has now.
    const { items } = await api("listRules", { limit: mostRules, org_id })
    const present = items.find(({ rule_id }) => rule_id === ruleId) ?? start
    const { conditions, notifications, ...change } = changedFields(start, rule)
    return api("updateRule", {
      ...change,
      conditions: conditions && { ...present.conditions, ...changedFields(start.conditions, conditions) },
      notifications: notifications && mergedList(start.notifications, notifications, present.notifications),
      rule_id: ruleId,
    })
  }
  return (
    <SimpleGrid cols={{ base: 1, lg: 2 }} style={{ alignItems: "start" }}>
      <Section title="Rule" actions={<SendTest targets={draft.notifications} />}>
        <Form submit="Save the rule" run={save} onSuccess={() => navigate(address("/rules"))}>
          <TextField label="Name" required {...field("name")} />
          <Choice label="Action" options={ruleActions} {...field("action")} />
          <Divider label="When all of these hold" labelPosition="left" />
          <ConditionFields {...field("conditions")} />
          <Divider />
          <FieldRow>
            <Choice
              label="When a fact is unknown"
              description="Such as the age, with the registry out of reach."
              options={[
                ["skip", "Skip the rule"],
                ["match", "Apply the rule"],
              ]}
              {...field("on_unknown")}
            />
            <NumberField
              label="Priority"
              description="Only orders the list. The strongest action wins."
              required
              {...field("priority")}
            />
          </FieldRow>
          <NoteField
            label="Notify"
            description="One a line: a webhook's URL, slack:#channel, or an e-mail address. Members see only a webhook's host."
            value={draft.notifications.join("\n")}
            onChange={(lines) => set({ notifications: lines.split("\n") })}
          />
          <CheckField label="Enabled" {...field("enabled")} />
        </Form>
      </Section>
      <RulePreview draft={draft} others={stored.filter(({ rule_id }) => rule_id !== ruleId)} />
    </SimpleGrid>
  )
}

const NewRule = ({ stored }: Pick<Props, "stored">): ReactNode => {
  const picked = useFilters().get("template")
  return (
    <Loaded query={useApi("listRuleTemplates", {})}>
      {({ items }) => (
        <Editor key={picked} start={items.find(({ template }) => template === picked) ?? blank} stored={stored} />
      )}
    </Loaded>
  )
}

export default function RulePage(): ReactNode {
  const [{ id }, org, address] = [useParams(), useTenant(), useAddress()]
  const rules = useRules()
  const description = (
    <>
      <PageLink to={address("/rules")}>All rules</PageLink>
      {org && (
        <>
          {" "}
          of <Name id={org} />
        </>
      )}
    </>
  )
  return (
    <Page title={id === "new" ? "New rule" : "Edit a rule"} description={description}>
      <Loaded query={rules}>
        {({ items }) => {
          if (id === "new") return <NewRule stored={items} />
          // The form keeps what it is first given, which must not be a copy from before someone else's change.
          if (!rules.isFetchedAfterMount) return <Loading />
          const rule = items.find(({ rule_id }) => rule_id === id)
          return rule ? (
            <Editor key={id} start={rule} ruleId={rule.rule_id} stored={items} />
          ) : (
            <Empty title="No such rule">It may have been deleted.</Empty>
          )
        }}
      </Loaded>
    </Page>
  )
}
