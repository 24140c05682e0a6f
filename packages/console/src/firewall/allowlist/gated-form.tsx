import type { Linkage } from "@glacis/domain/kernel/errors"
import { List } from "@mantine/core"
import { type ReactNode, useState } from "react"
import { ApiError } from "../../api/client.ts"
import { TextField } from "../../design/forms/fields.tsx"
import { Form } from "../../design/forms/form.tsx"
import { Notice } from "../../design/states.tsx"

interface Props {
  readonly submit: string
  readonly disabled?: boolean
  /** The release that would be allowed, as it has to be typed. */
  readonly release: string
  readonly run: (acknowledged: boolean) => Promise<unknown>
  readonly children: ReactNode
}

const Acknowledgement = ({
  release,
  run,
  linkage,
}: Pick<Props, "release" | "run"> & { readonly linkage: Linkage }): ReactNode => {
  const [typed, setTyped] = useState("")
  const confirmed = linkage.status === "exact"
  return (
    <Form
      submit={confirmed ? "Allow this malware" : "Allow it anyway"}
      danger
      disabled={typed.trim() !== release}
      run={() => run(true)}
    >
      <Notice
        tone="danger"
        title={`${release} ${confirmed ? "is confirmed malicious" : "cannot be cleared of malware"}`}
      >
        <List size="sm" my={4}>
          {[...linkage.sources.map((source) => `Reported by ${source}`), ...linkage.signals].map((ground) => (
            <List.Item key={ground}>{ground}</List.Item>
          ))}
        </List>
        Nothing has been allowed yet. If you go on, the firewall lets it be installed, and the audit log names you.
      </Notice>
      <TextField label={`To acknowledge that, type ${release}`} autoFocus value={typed} onChange={setTyped} />
    </Form>
  )
}

/**
 * A form that writes an allow. It never acknowledges in advance: when the server's gate asks for that, a second step
 * takes the place of the fields, so that what is acknowledged is what was refused.
 */
export const GatedForm = ({ submit, disabled = false, release, run, children }: Props): ReactNode => {
  const [linkage, setLinkage] = useState<Linkage>()
  if (linkage !== undefined) return <Acknowledgement release={release} run={run} linkage={linkage} />
  const noticeGate = (error: unknown): Promise<never> => {
    if (error instanceof ApiError && error.status === 409) setLinkage(error.problem.linkage)
    return Promise.reject(error)
  }
  return (
    <Form submit={submit} disabled={disabled} run={() => run(false).catch(noticeGate)}>
      {children}
    </Form>
  )
}
