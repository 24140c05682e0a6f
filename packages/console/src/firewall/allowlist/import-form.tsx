import { Code, FileInput, List, Progress, Text } from "@mantine/core"
import { FileUp } from "lucide-react"
import { type ReactNode, useState } from "react"
import { useTenant } from "../../access/tenant.tsx"
import { api } from "../../api/client.ts"
import type { InputOf, ReplyOf } from "../../api/operations.ts"
import { queryClient } from "../../api/queries.ts"
import { count, counted } from "../../design/format.ts"
import { Form } from "../../design/forms/form.tsx"
import { Notice } from "../../design/states.tsx"
import { importParts } from "./import-parts.ts"

type Reply = ReplyOf<"importAllowlist">

const sum = (replies: ReadonlyArray<Reply>, field: "imported" | "skipped"): number =>
  replies.reduce((total, reply) => total + (reply[field] ?? 0), 0)

const sendParts = async (
  parts: ReadonlyArray<InputOf<"importAllowlist">>,
  org_id: string | undefined,
  onProgress: (percent: number) => void,
): Promise<ReadonlyArray<Reply>> => {
  const replies: Array<Reply> = []
  const stoppedBy = (error: Error): never => {
    if (replies.length === 0) throw error
    void queryClient.invalidateQueries()
    const done = counted(sum(replies, "imported"), "entry was", "entries were")
    throw new Error(`${error.message}. ${done} imported before that. Import the file again for the rest.`)
  }
  for (const part of parts) {
    replies.push(await api("importAllowlist", { ...part, org_id }).catch(stoppedBy))
    onProgress((100 * replies.length) / parts.length)
  }
  return replies
}

const linesLeftOut = ({ errors, flagged }: Reply): ReadonlyArray<string> =>
  [
    ...errors,
    ...flagged.map((row) => ({ ...row, reason: "It is tied to malware. Add it singly to see the evidence." })),
  ]
    .sort((a, b) => a.index - b.index)
    .map(({ package_name, reason }) => `${package_name ?? "An entry without a name"}: ${reason}`)

const shownLines = 200

const Lines = ({ lines }: { readonly lines: ReadonlyArray<string> }): ReactNode => (
  <List size="sm">
    {[...new Set(lines.slice(0, shownLines))].map((line) => (
      <List.Item key={line}>{line}</List.Item>
    ))}
    {lines.length > shownLines && <List.Item>and {count(lines.length - shownLines)} more</List.Item>}
  </List>
)

const Report = ({ replies }: { readonly replies: ReadonlyArray<Reply> }): ReactNode => {
  const [leftOut, skipped] = [replies.flatMap(linesLeftOut), sum(replies, "skipped")]
  const malware = replies
    .flatMap(({ malware_allowed = [] }) => malware_allowed)
    .map(({ package_name, version }) => `${package_name}@${version}`)
  const title = [
    `${counted(sum(replies, "imported"), "entry", "entries")} imported`,
    skipped > 0 && `${count(skipped)} there already`,
    leftOut.length > 0 && `${count(leftOut.length)} left out`,
  ]
  return (
    <>
      {malware.length > 0 && (
        <Notice tone="danger" title={`This import allows ${counted(malware.length, "malicious release")}`}>
          <Lines lines={malware} />
          The file acknowledged that, and the audit log names you. Delete the entry if you did not mean it.
        </Notice>
      )}
      <Notice tone={leftOut.length === 0 ? "good" : "caution"} title={title.filter(Boolean).join(", ")}>
        <Lines lines={leftOut} />
      </Notice>
    </>
  )
}

export const ImportForm = (): ReactNode => {
  const org_id = useTenant()
  const [file, setFile] = useState<File | null>(null)
  const [percent, setPercent] = useState(0)
  return (
    <Form
      submit="Import"
      disabled={file === null}
      run={async () => sendParts(file === null ? [] : await importParts(file), org_id, setPercent)}
      result={(replies) => <Report replies={replies} />}
    >
      <Text size="sm">
        CSV or JSON as an export has them, with up to 100,000 entries. Each needs <Code>package_name</Code> and{" "}
        <Code>scope</Code>, and an allow its <Code>ecosystem</Code>. An import adds what is not there yet, and each
        entry passes or fails alone.
      </Text>
      <FileInput
        label="File"
        placeholder="Choose a file"
        leftSection={<FileUp size={16} />}
        value={file}
        onChange={setFile}
      />
      {percent > 0 && <Progress value={percent} aria-label="Imported so far" />}
    </Form>
  )
}
