import { CircleCheck, Plus } from "lucide-react"
import type { ReactNode } from "react"
import { api } from "../api/client.ts"
import type { ItemOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { usePaging } from "../design/address.ts"
import { Dialog } from "../design/forms/dialog.tsx"
import { NoteField, TextField, useFields } from "../design/forms/fields.tsx"
import { Confirm, Form } from "../design/forms/form.tsx"
import type { Column } from "../design/lists/data-table.tsx"
import { actionsColumn, Listing, pageInput, RowTitle } from "../design/lists/listing.tsx"
import { Page, Section } from "../design/page.tsx"
import { Empty, Remark } from "../design/states.tsx"
import { Detail, TimeAgo } from "../design/text.tsx"
import {
  type Decided,
  DecidedTag,
  decisionDialogs,
  Evidence,
  type Suspect,
  submitFor,
  suspectColumns,
} from "./suspects.tsx"

interface Props {
  readonly verdict: Decided
  /** Without one, the admin names the release. */
  readonly suspect?: Suspect
}

const DecisionForm = ({ verdict, suspect }: Props): ReactNode => {
  const [decision, field] = useFields({ purl: suspect?.purl ?? "", reason: "" })
  return (
    <Form {...submitFor(verdict)} run={() => api("decideMalware", { ...decision, verdict })}>
      {suspect ? (
        <Evidence scan={suspect.scan} />
      ) : (
        <TextField label="Package URL" placeholder="pkg:npm/name@1.0.0" required {...field("purl")} />
      )}
      <NoteField
        label="Reason"
        description={`This holds for every organisation${verdict === "CLEAN" ? ", and overrules what the feeds have reported so far" : ""}.`}
        required
        {...field("reason")}
      />
    </Form>
  )
}

const publicColumns: ReadonlyArray<Column<Suspect>> = [
  ...suspectColumns,
  actionsColumn((suspect) =>
    decisionDialogs(suspect.purl, (verdict) => <DecisionForm verdict={verdict} suspect={suspect} />),
  ),
]

const decisionColumns: ReadonlyArray<Column<ItemOf<"listMalwareDecisions">>> = [
  {
    title: "Release",
    cell: ({ purl, reason }) => (
      <>
        <RowTitle>{purl}</RowTitle>
        <Detail>{reason}</Detail>
      </>
    ),
  },
  {
    title: "Verdict",
    cell: ({ verdict }) => <DecidedTag verdict={verdict} />,
  },
  { title: "Decided", wide: true, cell: ({ decided_at }) => <TimeAgo instant={decided_at} /> },
  actionsColumn(({ purl }) => (
    <Confirm
      title={`Withdraw the decision on ${purl}`}
      button="Withdraw"
      submit="Withdraw"
      run={() => api("withdrawMalwareDecision", { purl })}
    >
      The feeds and scans will decide about it again.
    </Confirm>
  )),
]

export default function ReviewPage(): ReactNode {
  const [suspects, decisions] = [usePaging(), usePaging(20, "decisions")]
  return (
    <Page
      title="Malware review"
      description="A scan can only call a public release suspect. You confirm or clear it, for every organisation."
      actions={
        <Dialog title="Report a release as malware" button="Report a release" icon={Plus} look="plain">
          <DecisionForm verdict="MALICIOUS" />
        </Dialog>
      }
    >
      <Section title="Suspects">
        <Listing
          label="Suspects"
          query={useApi("listSuspects", pageInput(suspects))}
          paging={suspects}
          columns={publicColumns}
          keyOf={({ scan_id }) => scan_id}
          empty={
            <Empty icon={CircleCheck} title="No suspects">
              Releases come here when a package scan finds a chain of signals in them.
            </Empty>
          }
        />
      </Section>
      <Section title="Decided">
        <Listing
          label="Decided"
          query={useApi("listMalwareDecisions", pageInput(decisions))}
          paging={decisions}
          columns={decisionColumns}
          keyOf={({ purl }) => purl}
          empty={<Remark>Nothing has been confirmed or cleared.</Remark>}
        />
      </Section>
    </Page>
  )
}
