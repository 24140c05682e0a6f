import { Blockquote, Checkbox, Group } from "@mantine/core"
import type { UseQueryResult } from "@tanstack/react-query"
import { type ReactNode, useState } from "react"
import { Tag } from "../../design/badges.tsx"
import { words } from "../../design/format.ts"
import { Dialog } from "../../design/forms/dialog.tsx"
import { NoteField } from "../../design/forms/fields.tsx"
import { Form } from "../../design/forms/form.tsx"
import type { Column, Paging } from "../../design/lists/data-table.tsx"
import { Listing } from "../../design/lists/listing.tsx"
import { useSelection } from "../../design/lists/selection.ts"
import { Detail } from "../../design/text.tsx"
import { ReleaseName, releaseLabel } from "../release.tsx"
import { BulkForm } from "./bulk-form.tsx"
import type { Queue, QueuedRequest } from "./queue.ts"
import { History, RequestDecision } from "./request-decision.tsx"

/** In a dialog, in full. */
export const Grounds = ({ children }: { readonly children: ReactNode }): ReactNode => (
  <Blockquote color="gray" p="sm" fz="sm" m={0} style={{ whiteSpace: "pre-wrap" }}>
    {children}
  </Blockquote>
)

const RejectForm = ({ queue, request }: { readonly queue: Queue; readonly request: QueuedRequest }): ReactNode => {
  const [reason, setReason] = useState("")
  return (
    <Form submit="Reject" danger run={() => queue.reject(request.id, reason)}>
      <Grounds>{request.reason}</Grounds>
      <NoteField
        label="Reason"
        description="Whoever asked can read it."
        required={queue.needsReasonToReject}
        value={reason}
        onChange={setReason}
      />
    </Form>
  )
}

const mayDecide = ({ outlook }: QueuedRequest): boolean => outlook?.may_decide === true

interface Props<Row> {
  readonly label: string
  readonly queue: Queue
  readonly query: UseQueryResult<{ readonly items: ReadonlyArray<Row>; readonly total: number }>
  readonly paging: Paging
  /** Between the package and the decision. */
  readonly columns: ReadonlyArray<Column<Row>>
  readonly approveForm: (row: Row) => ReactNode
  readonly empty: ReactNode
}

export const RequestTable = <Row extends QueuedRequest & { readonly device_id?: string | null }>({
  queue,
  columns,
  approveForm,
  ...listing
}: Props<Row>): ReactNode => {
  const { chosen, has, tick } = useSelection<Row>()
  const open = listing.query.data?.items.filter(mayDecide) ?? []
  const wholePage = open.every(has)

  const requestCell = (row: Row): ReactNode => (
    <Group gap="sm" wrap="nowrap" align="flex-start">
      {mayDecide(row) && (
        <Checkbox
          mt={1}
          aria-label={`Select ${releaseLabel(row)}`}
          checked={has(row)}
          onChange={({ target }) => tick([row], target.checked)}
        />
      )}
      <div>
        <ReleaseName release={row} user={row.user_id} device={row.device_id} />
        <Detail>{row.reason}</Detail>
        <History request={row} />
        {row.outlook?.obstacle && (
          <Detail>
            <Tag tone="caution">Cannot be approved</Tag> {row.outlook.obstacle}
          </Detail>
        )}
      </div>
    </Group>
  )
  const decision = (row: Row): ReactNode =>
    mayDecide(row) ? (
      <Group gap={6} miw={{ sm: 134 }}>
        {!row.outlook?.obstacle && (
          <Dialog title={`Approve ${releaseLabel(row)}`} button="Approve" onWritten={() => tick([row], false)}>
            {approveForm(row)}
          </Dialog>
        )}
        <Dialog title={`Reject ${releaseLabel(row)}`} button="Reject" onWritten={() => tick([row], false)}>
          <RejectForm queue={queue} request={row} />
        </Dialog>
      </Group>
    ) : (
      <RequestDecision queue={queue} request={row} />
    )

  return (
    <>
      {/* Hidden, not removed: a bulk decision that empties the list still has its report to show. */}
      <Group
        gap="xs"
        px={{ base: 4, sm: "xs" }}
        py={6}
        mih={38}
        display={open.length > 1 || chosen.length > 0 ? "flex" : "none"}
      >
        <Checkbox
          mr={{ sm: "xs" }}
          label={chosen.length === 0 ? "Select all" : `${chosen.length} selected`}
          checked={chosen.length > 0 && wholePage}
          indeterminate={chosen.length > 0 && !wholePage}
          onChange={() => (wholePage ? tick(chosen, false) : tick(open, true))}
        />
        <Group gap={6} display={chosen.length > 0 ? "flex" : "none"}>
          {(["approve", "reject"] as const).map((verb) => (
            <Dialog
              key={verb}
              title={`${words(verb)} the selected requests`}
              button={`${words(verb)} selected`}
              onWritten={() => tick(chosen, false)}
            >
              <BulkForm queue={queue} verb={verb} chosen={chosen} />
            </Dialog>
          ))}
        </Group>
      </Group>
      <Listing
        {...listing}
        keyOf={({ id }) => id}
        columns={[
          { title: "Request", cell: requestCell },
          ...columns.map((column) => ({ ...column, wide: true, nowrap: true })),
          { title: "Decision", cell: decision },
        ]}
      />
    </>
  )
}
