import { List } from "@mantine/core"
import type { ReactNode } from "react"
import type { InputOf, ItemOf } from "../api/operations.ts"
import { Tag } from "../design/badges.tsx"
import { percent } from "../design/format.ts"
import { Dialog } from "../design/forms/dialog.tsx"
import type { Column } from "../design/lists/data-table.tsx"
import { RowTitle } from "../design/lists/listing.tsx"
import { Notice } from "../design/states.tsx"
import { Detail, TimeAgo } from "../design/text.tsx"

export type Suspect = ItemOf<"listSuspects">

export type Decided = InputOf<"decideMalware">["verdict"]

export const Evidence = ({ scan: { chains } }: Pick<Suspect, "scan">): ReactNode =>
  chains.map(({ name, signals }) => (
    <Notice key={name} tone="caution" title={name}>
      <List size="sm">
        {signals.map(({ id, file, line, technique, at_install }) => (
          <List.Item key={`${id} ${file} ${line}`}>
            {id} ({technique}){file && ` in ${file}`}
            {line !== null && `:${line}`}
            {at_install && ", at install"}
          </List.Item>
        ))}
      </List>
    </Notice>
  ))

export const suspectColumns: ReadonlyArray<Column<Suspect>> = [
  {
    title: "Release",
    cell: ({ purl, scan }) => (
      <>
        <RowTitle>{purl}</RowTitle>
        <Detail>{scan.chains.map(({ name }) => name).join(" · ")}</Detail>
      </>
    ),
  },
  { title: "Confidence", wide: true, cell: ({ scan }) => percent(scan.confidence) },
  { title: "Scanned", wide: true, cell: ({ scanned_at }) => <TimeAgo instant={scanned_at} /> },
]

export const DecidedTag = ({ verdict }: { readonly verdict: Decided }): ReactNode =>
  verdict === "CLEAN" ? <Tag tone="good">Cleared</Tag> : <Tag tone="danger">Malware</Tag>

export const submitFor = (verdict: Decided): { readonly submit: string; readonly danger: boolean } =>
  verdict === "CLEAN" ? { submit: "Clear it", danger: false } : { submit: "Confirm as malware", danger: true }

export const decisionDialogs = (purl: string, form: (verdict: Decided) => ReactNode): ReactNode => (
  <>
    <Dialog title={`Confirm ${purl} as malware`} button="Confirm">
      {form("MALICIOUS")}
    </Dialog>
    <Dialog title={`Clear ${purl}`} button="Clear">
      {form("CLEAN")}
    </Dialog>
  </>
)
