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
import type { Petition, Queue } from "./queue.ts"

interface Props {
  readonly queue: Queue
  readonly petition: Petition
}

const RevokeForm = ({ queue, petition }: Props): ReactNode => {
  const [reason, setReason] = useState("")
  return (
    <Form submit="Revoke" danger run={() => queue.revoke(petition.id, reason)}>
      <Text size="sm">
        This deletes the allow that was granted. The other entries and the rules will decide about{" "}
        {releaseLabel(petition)} again.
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
const stoppedToday = ({ status, revoked_at, outlook }: Petition) => {
  const today = status === "approved" && !revoked_at ? outlook?.before : undefined
  return today?.action === "block" || today?.action === "require_approval" ? today : undefined
}

/** Who decided, when and why. It stands under the request, where there is room for it. */
export const History = ({ petition }: Pick<Props, "petition">): ReactNode => (
  <>
    <Signature
      verb={petition.status}
      by={petition.decided_by}
      at={petition.decided_at}
      why={petition.decision_reason}
    />
    <Signature verb="revoked" by={petition.revoked_by} at={petition.revoked_at} why={petition.revocation_reason} />
    <Detail>{stoppedToday(petition)?.reason}</Detail>
  </>
)

export const RequestDecision = ({ queue, petition }: Props): ReactNode => {
  const stopped = stoppedToday(petition)
  return (
    <Group gap={6}>
      <StatusTag status={petition.revoked_at ? "revoked" : petition.status} />
      {stopped && (
        <Tag tone={verdicts[stopped.action].tone}>{stopped.action === "block" ? "Blocked" : "Held"} today</Tag>
      )}
      {petition.outlook?.may_revoke && (
        <Dialog title={`Revoke the allow of ${releaseLabel(petition)}`} button="Revoke">
          <RevokeForm queue={queue} petition={petition} />
        </Dialog>
      )}
    </Group>
  )
}
