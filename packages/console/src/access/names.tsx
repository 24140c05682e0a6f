import { Select, Text } from "@mantine/core"
import { useDebouncedValue } from "@mantine/hooks"
import { keepPreviousData, skipToken, type UseQueryResult, useQuery } from "@tanstack/react-query"
import DataLoader from "dataloader"
import { type ReactNode, useState } from "react"
import { api } from "../api/client.ts"
import type { ItemOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { useFilters } from "../design/address.ts"
import { type FieldProps, fieldOrder } from "../design/forms/fields.tsx"
import { Filter } from "../design/lists/filter-bar.tsx"

/** A service account's address is its name, in a domain that exists only to keep it unique. */
export const accountName = (email: string): string => email.replace(/@[\da-f-]{36}\.invalid$/, "")

/** All the ids of a table are asked for in one call. */
const names = new DataLoader<string, string | null>(
  async (ids) => {
    const { items } = await api("lookUpNames", { ids })
    const found = new Map(items.map(({ id, name }) => [id, accountName(name)]))
    return ids.map((id) => found.get(id) ?? null)
  },
  { cache: false, maxBatchSize: 100 },
)

export const isUuid = (text: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(text)

/** Null for one that was removed, or is another tenant's. */
export const useName = (id: string | undefined): UseQueryResult<string | null> =>
  useQuery({
    queryKey: ["name", id],
    queryFn: id === undefined ? skipToken : () => (isUuid(id) ? names.load(id) : null),
    staleTime: 60_000,
  })

const operatorId = "00000000-0000-0000-0000-000000000000"

/** The name of a user, a team, a device or an organisation. */
export const Name = ({ id }: { readonly id: string }): ReactNode => {
  const { data, isPending } = useName(id)
  if (id === operatorId) return "the operator"
  return (
    data ?? (
      <Text span inherit c="dimmed" title={id} aria-busy={isPending}>
        {isPending ? "…" : id.slice(0, 8)}
      </Text>
    )
  )
}

interface PickerProps extends Omit<FieldProps<string | undefined>, "label"> {
  readonly kind: ItemOf<"searchDirectory">["kind"]
  readonly label: string
  /** The tenant to search, if it is not the one in the address. */
  readonly orgId?: string
  readonly placeholder?: string
  readonly labelHidden?: boolean
}

export const Picker = ({
  kind,
  orgId,
  value,
  onChange,
  placeholder = "Search",
  label,
  labelHidden,
  ...field
}: PickerProps): ReactNode => {
  const inAddress = useFilters().get("org")
  const [typed, setTyped] = useState("")
  const { data: chosen } = useName(value)
  const [q] = useDebouncedValue(typed === chosen ? "" : typed, 200)
  const found = useApi(
    "searchDirectory",
    { kind, q, org_id: orgId ?? inAddress },
    { placeholderData: keepPreviousData },
  )
  const options = new Map(found.data?.items.map(({ id, name }) => [id, accountName(name)]))
  if (value !== undefined && chosen !== undefined) options.set(value, chosen ?? value)
  return (
    <Select
      {...field}
      {...(labelHidden ? { "aria-label": label } : { label })}
      placeholder={placeholder}
      inputWrapperOrder={fieldOrder}
      searchable
      clearable={!field.required}
      allowDeselect={false}
      clearButtonProps={{ "aria-label": `Clear ${label}` }}
      nothingFoundMessage="Nothing by that name"
      error={found.error?.message}
      data={[...options].map(([id, name]) => ({ value: id, label: name }))}
      // The server has searched already.
      filter={(all) => all.options}
      onSearchChange={setTyped}
      value={value ?? null}
      onChange={(id) => onChange(id ?? undefined)}
    />
  )
}

export const UserFilter = (): ReactNode => {
  const { get, set } = useFilters()
  return (
    <Filter>
      <Picker kind="user" label="User" placeholder="Anyone" value={get("user")} onChange={(user) => set({ user })} />
    </Filter>
  )
}
