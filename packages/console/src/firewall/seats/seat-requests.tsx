import { type ReactNode, useState } from "react"
import { Name } from "../../access/names.tsx"
import { useSession } from "../../access/session.ts"
import { useTenant } from "../../access/tenant.tsx"
import { api } from "../../api/client.ts"
import type { ItemOf } from "../../api/operations.ts"
import { useApi } from "../../api/queries.ts"
import { usePaging } from "../../design/address.ts"
import { counted, words } from "../../design/format.ts"
import { Dialog } from "../../design/forms/dialog.tsx"
import { NoteField, NumberField, useFields } from "../../design/forms/fields.tsx"
import { Form } from "../../design/forms/form.tsx"
import type { Column } from "../../design/lists/data-table.tsx"
import { useStatusTabs } from "../../design/lists/filter-bar.tsx"
import { actionsColumn, Listing, pageInput, RowTitle, StatusTag } from "../../design/lists/listing.tsx"
import { Section } from "../../design/page.tsx"
import { Notice, Remark } from "../../design/states.tsx"
import { Detail, TimeAgo } from "../../design/text.tsx"
import type { Verb } from "../decisions/queue.ts"

export const SeatRequestForm = (): ReactNode => {
  const [request, field] = useFields({ requested_seats: 5, note: "" })
  return (
    <Form
      submit="Ask"
      run={() => api("requestSeats", request)}
      result={({ requested_seats }) => (
        <Notice tone="good" title={`You have asked for ${counted(requested_seats, "more seat")}`}>
          They are added when a global admin approves. The answer will be on this page.
        </Notice>
      )}
    >
      <NumberField label="More seats" required min={1} max={100_000} {...field("requested_seats")} />
      <NoteField label="Note" {...field("note")} />
    </Form>
  )
}

const DecisionForm = ({ id, verb }: { readonly id: string; readonly verb: Verb }): ReactNode => {
  const [decision_reason, setReason] = useState("")
  return (
    <Form
      submit={words(verb)}
      danger={verb === "reject"}
      run={() => api(`${verb}SeatRequest`, { id, decision_reason })}
    >
      <NoteField label="Reason" description="Whoever asked can read it." value={decision_reason} onChange={setReason} />
    </Form>
  )
}

type SeatRequest = ItemOf<"listSeatRequests">

const Answer = ({ request }: { readonly request: SeatRequest }): ReactNode => {
  const { id, status, requested_seats, decided_at, decision_reason } = request
  const decides = useSession().can("approveSeatRequest")
  if (status === "pending" && decides) {
    return (["approve", "reject"] as const).map((verb) => (
      <Dialog key={verb} title={`${words(verb)} ${counted(requested_seats, "more seat")}`} button={words(verb)}>
        <DecisionForm id={id} verb={verb} />
      </Dialog>
    ))
  }
  return (
    <div>
      <StatusTag status={status} />
      {decided_at && (
        <Detail>
          <TimeAgo instant={decided_at} />
          <div>{decision_reason}</div>
        </Detail>
      )}
    </div>
  )
}

const columns: ReadonlyArray<Column<SeatRequest>> = [
  {
    title: "Request",
    cell: ({ requested_seats, org_id, note }) => (
      <>
        <RowTitle>
          {counted(requested_seats, "seat")} for <Name id={org_id} />
        </RowTitle>
        <Detail>{note}</Detail>
      </>
    ),
  },
  { title: "Asked by", wide: true, cell: ({ requested_by }) => <Name id={requested_by} /> },
  { title: "When", wide: true, cell: ({ created_at }) => <TimeAgo instant={created_at} /> },
  { ...actionsColumn<SeatRequest>((request) => <Answer request={request} />), title: "Answer" },
]

export const OwnSeatRequests = (): ReactNode => {
  const paging = usePaging()
  return (
    <Section title="Seat requests" description="A global admin answers them.">
      <Listing
        label="Seat requests"
        query={useApi("listOwnSeatRequests", { org_id: useTenant(), ...pageInput(paging) })}
        paging={paging}
        columns={columns}
        keyOf={({ id }) => id}
        empty={<Remark>No seats have been asked for.</Remark>}
      />
    </Section>
  )
}

export const SeatRequests = (): ReactNode => {
  const paging = usePaging()
  const [status, tabs] = useStatusTabs(["pending", "approved", "rejected"])
  return (
    <Section title="Seat requests" description="Of every organisation." actions={tabs}>
      <Listing
        label="Seat requests"
        query={useApi("listSeatRequests", { status, ...pageInput(paging) })}
        paging={paging}
        columns={columns}
        keyOf={({ id }) => id}
        empty={<Remark>No {status} requests.</Remark>}
      />
    </Section>
  )
}
