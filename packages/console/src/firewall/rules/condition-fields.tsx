import type { Conditions } from "@glacis/domain/policy/rules/rule"
import { ActionIcon, Box, Button, Group, Menu, TagsInput } from "@mantine/core"
import { Plus, X } from "lucide-react"
import type { ReactNode } from "react"
import { Choice, fieldOrder, NumberField } from "../../design/forms/fields.tsx"
import { Notice } from "../../design/states.tsx"
import { type ConditionKind, type ConditionName, conditionKinds, isCondition } from "./conditions.ts"

type Value = number | boolean | ReadonlyArray<string>

interface FieldProps {
  readonly described: ConditionKind
  readonly value: Value | undefined
  readonly onChange: (value: Value) => void
}

const ConditionField = ({ described, value, onChange }: FieldProps): ReactNode => {
  const shared = { label: described.label, description: described.hint, onChange }
  if (described.kind === "number") {
    return <NumberField {...shared} required min={0} max={described.max} step="any" value={Number(value)} />
  }
  if (described.kind === "switch") {
    return (
      <Choice<boolean>
        {...shared}
        options={[
          [true, "Yes"],
          [false, "No"],
        ]}
        value={value === true}
      />
    )
  }
  return (
    <TagsInput
      {...shared}
      inputWrapperOrder={fieldOrder}
      placeholder={described.options ? "Pick any" : "Type, then Enter"}
      splitChars={[",", ";", " ", "\n"]}
      data={described.options ?? []}
      value={typeof value === "object" ? [...value] : []}
    />
  )
}

const firstValue = (described: ConditionKind): Value =>
  described.kind === "list" ? [] : described.kind === "switch" || described.usual

interface Props {
  readonly value: Conditions
  readonly onChange: (conditions: Conditions) => void
}

export const ConditionFields = ({ value, onChange }: Props): ReactNode => {
  const used = Object.keys(value).filter(isCondition)
  const unused = Object.keys(conditionKinds)
    .filter(isCondition)
    .filter((name) => !used.includes(name))
  const set = (name: ConditionName, next: Value): void => onChange({ ...value, [name]: next })
  const remove = (name: ConditionName): void => {
    const rest = { ...value }
    delete rest[name]
    onChange(rest)
  }
  return (
    <>
      {used.length === 0 && <Notice tone="caution">Without a condition, this rule matches every package.</Notice>}
      {used.map((name) => (
        <Group key={name} gap="xs" wrap="nowrap" align="flex-start">
          <Box flex={1} miw={0}>
            <ConditionField described={conditionKinds[name]} value={value[name]} onChange={(next) => set(name, next)} />
          </Box>
          <ActionIcon
            mt={22}
            size={36}
            variant="default"
            aria-label={`Remove the condition ${name}`}
            onClick={() => remove(name)}
          >
            <X size={16} />
          </ActionIcon>
        </Group>
      ))}
      <Menu position="bottom-start">
        <Menu.Target>
          <Button variant="default" size="xs" mr="auto" leftSection={<Plus size={14} />} disabled={unused.length === 0}>
            Add a condition
          </Button>
        </Menu.Target>
        <Menu.Dropdown mah={360} style={{ overflowY: "auto" }}>
          {unused.map((name) => (
            <Menu.Item key={name} onClick={() => set(name, firstValue(conditionKinds[name]))}>
              {conditionKinds[name].label}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
    </>
  )
}
