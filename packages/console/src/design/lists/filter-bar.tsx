import { Box, Group, SegmentedControl } from "@mantine/core"
import { useDebouncedCallback } from "@mantine/hooks"
import { type ReactNode, useEffect, useState } from "react"
import { useFilters } from "../address.ts"
import { words } from "../format.ts"
import { Choice, type Options, TextField } from "../forms/fields.tsx"

export const FilterBar = ({ children }: { readonly children: ReactNode }): ReactNode => (
  <Group gap="sm" align="flex-end" mb="sm">
    {children}
  </Group>
)

export const Filter = ({ children }: { readonly children: ReactNode }): ReactNode => (
  <Box flex="1 1 140px" maw={{ sm: 240 }}>
    {children}
  </Box>
)

interface FilterProps {
  /** Its name in the address. */
  readonly name: string
  readonly label: string
}

export const TextFilter = ({
  name,
  ...field
}: FilterProps & { readonly placeholder?: string; readonly type?: "date" }): ReactNode => {
  const { get, set } = useFilters()
  const applied = get(name) ?? ""
  const [typed, setTyped] = useState(applied)
  const apply = useDebouncedCallback((text: string) => set({ [name]: text.trim() }), 400)
  useEffect(() => setTyped((text) => (text.trim() === applied ? text : applied)), [applied])
  return (
    <Filter>
      <TextField
        {...field}
        value={typed}
        onChange={(text) => {
          setTyped(text)
          apply(text)
        }}
      />
    </Filter>
  )
}

export const ChoiceFilter = ({
  name,
  label,
  options,
}: FilterProps & { readonly options: Options<string> }): ReactNode => {
  const { get, set } = useFilters()
  return (
    <Filter>
      <Choice
        label={label}
        options={[["", "Any"], ...options]}
        value={get(name) ?? ""}
        onChange={(value) => set({ [name]: value })}
      />
    </Filter>
  )
}

/** The first status is shown until another is picked. Undefined stands for all. */
export const useStatusTabs = <const Status extends string>(
  statuses: readonly [Status, ...ReadonlyArray<Status>],
): readonly [Status | undefined, ReactNode] => {
  const { oneOf, set } = useFilters()
  const tabs = [...statuses, "all" as const]
  const picked = oneOf("status", tabs) ?? statuses[0]
  const control = (
    <SegmentedControl
      aria-label="Status"
      size="xs"
      mr="auto"
      styles={{ label: { paddingInline: 9 } }}
      data={tabs.map((value) => ({ value: String(value), label: words(value) }))}
      value={String(picked)}
      onChange={(status) => set({ status })}
    />
  )
  return [statuses.find((status) => status === picked), control]
}
