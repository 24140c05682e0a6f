import { Group, Text } from "@mantine/core"
import { type ReactNode, useState } from "react"
import { Name } from "../../access/names.tsx"
import { Tag, verdicts } from "../../design/badges.tsx"
import { words } from "../../design/format.ts"
import { Dialog } from "../../design/forms/dialog.tsx"
import { NoteField } from "../../design/forms/fields.tsx"
import { Form } from "../../design/forms/form.tsx"
import { StatusTag } from "../../design/lists/listing.tsx"
import { Detail, TimeAgo } from "../../design/text.tsx"
import { releaseLabel } from "../release.tsx"
import type { Queue, QueuedRequest } from "./queue.ts"

interface Props {
  readonly queue: Queue
  readonly request: QueuedRequest
}

const RevokeForm = ({ queue, request }: Props): ReactNode => {
  const [reason, setReason] = useState("")
  return (
    <Form submit="Revoke" danger run={() => queue.revoke(request.id, reason)}>
      <Text size="sm">
        This deletes the allow that was granted. The other entries and the rules will decide about{" "}
        {releaseLabel(request)} again.
      </Text>
      <NoteField label="Reason" description="Whoever asked can read it." value={reason} onChange={setReason} />
    </Form>
  )
}

interface SignatureProps {
  readonly verb: string
  readonly by: string | null | undefined
  readonly at: string | null | undefined
  readonly why: string | null | undefined
}

const Signature = ({ verb, by, at, why }: SignatureProps): ReactNode =>
  by &&
  at && (
    <Detail>
      {words(verb)} by <Name id={by} />, <TimeAgo instant={at} />
      {why && `: ${why}`}
    </Detail>
  )

/** An allow can end, or be outranked by what is written later, and then "Approved" alone would mislead. */
const stoppedToday = ({ status, revoked_at, outlook }: QueuedRequest) => {
  const today = status === "approved" && !revoked_at ? outlook?.before : undefined
  return today?.action === "block" || today?.action === "require_approval" ? today : undefined
}

/** Who decided, when and why. It stands under the request, where there is room for it. */
export const History = ({ request }: Pick<Props, "request">): ReactNode => (
  <>
    <Signature verb={request.status} by={request.decided_by} at={request.decided_at} why={request.decision_reason} />
    <Signature verb="revoked" by={request.revoked_by} at={request.revoked_at} why={request.revocation_reason} />
    <Detail>{stoppedToday(request)?.reason}</Detail>
  </>
)

export const RequestDecision = ({ queue, request }: Props): ReactNode => {
  const stopped = stoppedToday(request)
  return (
    <Group gap={6}>
      <StatusTag status={request.revoked_at ? "revoked" : request.status} />
      {stopped && (
        <Tag tone={verdicts[stopped.action].tone}>{stopped.action === "block" ? "Blocked" : "Held"} today</Tag>
      )}
      {request.outlook?.may_revoke && (
        <Dialog title={`Revoke the allow of ${releaseLabel(request)}`} button="Revoke">
          <RevokeForm queue={queue} request={request} />
        </Dialog>
      )}
    </Group>
  )
}
