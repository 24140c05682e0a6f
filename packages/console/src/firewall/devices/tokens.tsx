import { Text } from "@mantine/core"
import type { ReactNode } from "react"
import { Name, Picker } from "../../access/names.tsx"
import { useSession } from "../../access/session.ts"
import { useHoldsRole, useTenant } from "../../access/tenant.tsx"
import { api } from "../../api/client.ts"
import type { ItemOf } from "../../api/operations.ts"
import { useApi } from "../../api/queries.ts"
import { usePaging } from "../../design/address.ts"
import { moment, unknown } from "../../design/format.ts"
import { Choice, type FieldProps, FieldRow, TextField, useFields } from "../../design/forms/fields.tsx"
import { Form } from "../../design/forms/form.tsx"
import { ConfirmWithReason } from "../../design/forms/reason-dialog.tsx"
import { Copyable, ShownOnce } from "../../design/forms/secret.tsx"
import type { Column } from "../../design/lists/data-table.tsx"
import { actionsColumn, Listing, pageInput, RowTitle, StatusTag } from "../../design/lists/listing.tsx"
import { Section } from "../../design/page.tsx"
import { Remark } from "../../design/states.tsx"
import { TimeAgo } from "../../design/text.tsx"

interface Request {
  readonly name: string
  readonly ttl_hours: number
  readonly team_id?: string | undefined
}

/** An admin picks any team, and a member one of their own. */
const TeamField = (field: Pick<FieldProps<string | undefined>, "value" | "onChange">): ReactNode => {
  const [isAdmin, ids] = [useHoldsRole("tenant_admin"), useSession().user?.teams.map(({ team_id }) => team_id) ?? []]
  const own = useApi("lookUpNames", { ids: ids.slice(0, 100) }, { enabled: !isAdmin && ids.length > 0 }).data?.items
  const shared = { ...field, label: "Team", description: "The device follows this team's allowlist too." }
  if (isAdmin) return <Picker kind="team" placeholder="None" {...shared} />
  return (
    own && <Choice options={[[undefined, "None"], ...own.map(({ id, name }) => [id, name] as const)]} {...shared} />
  )
}

export const TokenForm = (): ReactNode => {
  const org_id = useTenant()
  const [{ name, ...terms }, field] = useFields<Request>({ name: "", ttl_hours: 168 })
  return (
    <Form
      submit="Issue a token"
      run={() => api("issueEnrollmentToken", { name: name.trim() || null, ...terms, org_id })}
      result={({ token, expires_at }) => (
        <>
          <ShownOnce />
          <Copyable label="Run this on the device">{`glacis enroll --url ${location.origin} --bootstrap-token ${token}`}</Copyable>
          <Text size="sm">It enrolls one device, until {moment(expires_at)}.</Text>
        </>
      )}
    >
      <FieldRow>
        <TextField label="Name" placeholder="Whose device it is" {...field("name")} />
        <Choice
          label="Valid for"
          options={[
            [1, "1 hour"],
            [24, "1 day"],
            [168, "7 days"],
            [720, "30 days"],
          ]}
          {...field("ttl_hours")}
        />
      </FieldRow>
      <TeamField {...field("team_id")} />
    </Form>
  )
}

export const Tokens = (): ReactNode => {
  const [org_id, paging] = [useTenant(), usePaging(10, "tokens")]
  const columns: ReadonlyArray<Column<ItemOf<"listEnrollmentTokens">>> = [
    { title: "Token", cell: ({ name }) => <RowTitle>{name ?? "Unnamed"}</RowTitle> },
    { title: "Team", wide: true, cell: ({ team_id }) => (team_id ? <Name id={team_id} /> : unknown) },
    { title: "Issued by", wide: true, cell: ({ issued_by }) => <Name id={issued_by} /> },
    {
      title: "Expires",
      wide: true,
      cell: ({ status, expires_at }) => (status === "redeemed" ? unknown : <TimeAgo instant={expires_at} />),
    },
    { title: "Status", cell: ({ status }) => <StatusTag status={status} /> },
    actionsColumn(
      ({ status, token_id }) =>
        status === "issued" && (
          <ConfirmWithReason
            title="Withdraw the token"
            verb="Withdraw"
            run={(reason) => api("withdrawEnrollmentToken", { token_id, reason, org_id })}
          >
            It will enroll no device.
          </ConfirmWithReason>
        ),
    ),
  ]
  return (
    <Section title="Enrollment tokens">
      <Listing
        label="Enrollment tokens"
        query={useApi("listEnrollmentTokens", { org_id, ...pageInput(paging) })}
        paging={paging}
        columns={columns}
        keyOf={({ token_id }) => token_id}
        empty={<Remark>None has been issued.</Remark>}
      />
    </Section>
  )
}
