import { Send } from "lucide-react"
import { type ReactNode, useState } from "react"
import { useTenant } from "../../access/tenant.tsx"
import { api } from "../../api/client.ts"
import type { ReplyOf } from "../../api/operations.ts"
import { Dialog } from "../../design/forms/dialog.tsx"
import { NoteField } from "../../design/forms/fields.tsx"
import { Form } from "../../design/forms/form.tsx"
import { Notice } from "../../design/states.tsx"

interface Props {
  /** The targets that the form starts with. */
  readonly targets?: ReadonlyArray<string>
}

const outcomes = ({ results }: ReplyOf<"sendTestAlert">): ReactNode =>
  results.map(({ target, delivered, error }) => (
    <Notice key={target} tone={delivered ? "good" : "danger"} title={delivered ? "Delivered" : "Not delivered"}>
      <div className="breaks">{target}</div>
      <div className="breaks">{error}</div>
    </Notice>
  ))

const TestForm = ({ targets = [] }: Props): ReactNode => {
  const [[text, setText], org_id] = [useState(targets.join("\n")), useTenant()]
  const notifications = text.split("\n").filter((line) => line.trim() !== "")
  return (
    <Form
      submit="Send"
      disabled={notifications.length === 0}
      run={() => api("sendTestAlert", { notifications, org_id })}
      result={outcomes}
    >
      <NoteField
        label="Notify"
        description="One a line: a webhook's URL, slack:#channel, or an e-mail address."
        value={text}
        onChange={setText}
      />
    </Form>
  )
}

export const SendTest = (props: Props): ReactNode => (
  <Dialog title="Send a test" button="Send a test" icon={Send} look="plain">
    <TestForm {...props} />
  </Dialog>
)
