import { Group, Text } from "@mantine/core"
import { type ReactNode, useState } from "react"
import { Name } from "../../access/names.tsx"
import { Tag, verdicts } from "../../design/badges.tsx"
import { Dialog } from "../../design/dialog.tsx"
import { NoteField } from "../../design/fields.tsx"
import { Form } from "../../design/form.tsx"
import { StatusTag } from "../../design/listing.tsx"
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
  readonly verb?: string
  readonly by: string | null | undefined
  readonly at: string | null | undefined
  readonly reason: string | null | undefined
}

const Signature = ({ verb, by, at, reason }: SignatureProps): ReactNode =>
  by &&
  at && (
    <Detail>
      {verb} <Name id={by} />, <TimeAgo instant={at} />
      {reason && <div>{reason}</div>}
    </Detail>
  )

/** An allow can end, or be outranked by what is written later, and then "Approved" alone would mislead. */
const stoppedToday = ({ status, outlook }: Petition) => {
  const today = status === "approved" ? outlook?.before : undefined
  return today?.action === "block" || today?.action === "require_approval" ? today : undefined
}

export const Ruling = ({ queue, petition }: Props): ReactNode => {
  const { status, revoked_at, outlook } = petition
  const stopped = revoked_at ? undefined : stoppedToday(petition)
  return (
    <>
      <Group gap={6}>
        <StatusTag status={revoked_at ? "revoked" : status} />
        {stopped && (
          <Tag tone={verdicts[stopped.action].tone}>{stopped.action === "block" ? "Blocked" : "Held"} today</Tag>
        )}
        {outlook?.may_revoke && (
          <Dialog title={`Revoke the allow of ${releaseLabel(petition)}`} button="Revoke">
            <RevokeForm queue={queue} petition={petition} />
          </Dialog>
        )}
      </Group>
      <Detail>{stopped?.reason}</Detail>
      <Signature by={petition.revoked_by} at={revoked_at} reason={petition.revocation_reason} />
      <Signature
        {...(revoked_at && { verb: "Approved by" })}
        by={petition.decided_by}
        at={petition.decided_at}
        reason={petition.decision_reason}
      />
    </>
  )
}
