import { Button, Switch } from "@mantine/core"
import type { ReactNode } from "react"
import type { ItemOf } from "../api/operations.ts"
import { useAction, useApi } from "../api/queries.ts"
import { useFilters } from "../design/address.ts"
import { Tag } from "../design/badges.tsx"
import { words } from "../design/format.ts"
import { Choice } from "../design/forms/fields.tsx"
import { type Column, DataTable } from "../design/lists/data-table.tsx"
import { FilterBar, TextFilter } from "../design/lists/filter-bar.tsx"
import { RowTitle } from "../design/lists/listing.tsx"
import { Page, Section } from "../design/page.tsx"
import { ActionError, Empty, Loaded } from "../design/states.tsx"
import { Detail, WithCode } from "../design/text.tsx"

type Flag = ItemOf<"listFlags">

const Toggle = ({ flag: { name, enabled, source } }: { readonly flag: Flag }): ReactNode => {
  const store = useAction("setFlag")
  return (
    <Switch
      aria-label={name}
      checked={enabled}
      disabled={source === "environment"}
      error={store.error?.message}
      onChange={() => store.mutate({ name, enabled: !enabled })}
    />
  )
}

const Source = ({ flag: { name, source, stored } }: { readonly flag: Flag }): ReactNode => {
  const reset = useAction("resetFlag")
  return (
    <>
      <Tag tone={source === "stored" || source === "environment" ? "info" : "neutral"}>{words(source)}</Tag>{" "}
      {stored !== null && (
        <Button variant="default" size="compact-xs" aria-label={`Reset ${name}`} onClick={() => reset.mutate({ name })}>
          Reset
        </Button>
      )}
      <ActionError error={reset.error} />
    </>
  )
}

const columns: ReadonlyArray<Column<Flag>> = [
  { title: "On", width: "56px", cell: (flag) => <Toggle flag={flag} /> },
  {
    title: "Flag",
    cell: ({ name, description }) => (
      <>
        <RowTitle>{name}</RowTitle>
        <Detail>
          <WithCode>{description}</WithCode>
        </Detail>
      </>
    ),
  },
  { title: "Set by", right: true, cell: (flag) => <Source flag={flag} /> },
]

const Posture = (): ReactNode => {
  const store = useAction("setGatePosture")
  return (
    <Section title="Malicious gate">
      <Loaded query={useApi("getGatePosture", {})}>
        {({ value, set_by_environment }) => (
          <Choice
            label="An allow that can be neither tied to malware nor cleared of it"
            description={
              set_by_environment
                ? "The environment sets this."
                : "Such as another version of a package that once had a malicious one."
            }
            options={[
              ["fail_open", "Passes, and is logged"],
              ["fail_closed", "Needs an acknowledgement"],
            ]}
            disabled={set_by_environment}
            value={value}
            onChange={(picked) => store.mutate({ value: picked })}
          />
        )}
      </Loaded>
      <ActionError error={store.error} />
    </Section>
  )
}

export default function FlagsPage(): ReactNode {
  const wanted = useFilters().get("q")?.toLowerCase().split(/\s+/) ?? []
  const fits = ({ name, description }: Flag): boolean =>
    wanted.every((word) => `${name} ${description}`.toLowerCase().includes(word))
  return (
    <Page
      title="Flags"
      description="A change applies to every organisation at once. An environment variable outranks it."
    >
      <Posture />
      <Section title="Features">
        <FilterBar>
          <TextFilter name="q" label="Search" />
        </FilterBar>
        <Loaded query={useApi("listFlags", {})}>
          {({ items }) => (
            <DataTable
              label="Flags"
              rows={items.filter(fits)}
              columns={columns}
              keyOf={({ name }) => name}
              empty={<Empty title="No such flag">Try another word.</Empty>}
            />
          )}
        </Loaded>
      </Section>
    </Page>
  )
}
