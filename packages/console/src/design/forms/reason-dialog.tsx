import { Text } from "@mantine/core"
import { type ReactNode, useState } from "react"
import { Dialog } from "./dialog.tsx"
import { TextField } from "./fields.tsx"
import { Form } from "./form.tsx"

interface Props {
  readonly title: string
  /** The text of both buttons. */
  readonly verb: string
  readonly run: (reason: string) => Promise<unknown>
  /** What follows from the step. */
  readonly children: ReactNode
}

const ReasonForm = ({ verb, run, children }: Omit<Props, "title">): ReactNode => {
  const [reason, setReason] = useState("")
  return (
    <Form submit={verb} danger run={() => run(reason.trim())}>
      <Text size="sm">{children}</Text>
      <TextField label="Reason" description="For the admin log." maxLength={500} value={reason} onChange={setReason} />
    </Form>
  )
}

/** Asks before a step that cannot be undone, and for the reason that is logged with it. */
export const ConfirmWithReason = ({ title, ...form }: Props): ReactNode => (
  <Dialog title={title} button={form.verb}>
    <ReasonForm {...form} />
  </Dialog>
)
