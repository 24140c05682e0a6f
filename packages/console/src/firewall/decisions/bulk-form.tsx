import { Group, List, Stack, Text } from "@mantine/core"
import { type ReactNode, useState } from "react"
import { counted, words } from "../../design/format.ts"
import { NoteField, useFields } from "../../design/forms/fields.tsx"
import { Form } from "../../design/forms/form.tsx"
import { Loaded, Notice } from "../../design/states.tsx"
import { Detail } from "../../design/text.tsx"
import { ExpiryField } from "../allowlist/expiry-field.tsx"
import { releaseLabel } from "../release.tsx"
import type { Forecast, Outcome, Preview, Queue, QueuedRequest, Terms, Verb } from "./queue.ts"
import { usePreview } from "./use-preview.ts"
import { VerdictChange } from "./verdict-change.tsx"

const done: Readonly<Record<Verb, string>> = { approve: "approved", reject: "rejected" }

const spelt = (request: QueuedRequest): string =>
  releaseLabel(request) + (request.package_version === null ? " (every version)" : "")

/** No bulk decision acknowledges malware, so what the gate flags stays pending. */
const passing = ({ decidable, malicious_flagged }: Preview): number => decidable - malicious_flagged

const Counts = ({ preview, verb }: { readonly preview: Preview; readonly verb: Verb }): ReactNode => {
  const { total, decidable, malicious_flagged, malicious_refused, unauthorized, org_scope_count = 0 } = preview
  const remarks = [
    [verb === "approve" ? org_scope_count : 0, "For the whole organisation"],
    [malicious_flagged, "Tied to malware, and left for you to decide singly"],
    [malicious_refused, "Refused, since every version would take in malware"],
    [unauthorized, "Not yours to decide"],
    [total - decidable - malicious_refused - unauthorized, "Decided already, or cannot be approved"],
  ] as const
  return (
    <Notice
      tone={passing(preview) === total ? "info" : "caution"}
      title={`${passing(preview)} of ${counted(total, "request")} will be ${done[verb]}`}
    >
      {remarks.map(([number, remark]) => number > 0 && <div key={remark}>{`${remark}: ${number}`}</div>)}
    </Notice>
  )
}

interface Props {
  readonly queue: Queue
  readonly verb: Verb
  readonly chosen: ReadonlyArray<QueuedRequest>
}

const Changes = ({
  chosen,
  forecasts,
}: Pick<Props, "chosen"> & { readonly forecasts: ReadonlyArray<Forecast> }): ReactNode => (
  <Stack gap={6} mah={260} tabIndex={0} style={{ overflowY: "auto" }}>
    {chosen.map((request) => {
      const forecast = forecasts.find(({ id }) => id === request.id)
      return (
        <div key={request.id}>
          <Group gap={6} justify="space-between">
            <Text size="sm">{spelt(request)}</Text>
            {forecast && <VerdictChange {...forecast} after={forecast.flagged ? forecast.before : forecast.after} />}
          </Group>
          <Detail>{forecast?.flagged ? "Tied to malware" : forecast?.obstacle}</Detail>
        </div>
      )
    })}
  </Stack>
)

const Report = ({ outcome, verb, chosen }: Omit<Props, "queue"> & { readonly outcome: Outcome }): ReactNode => {
  const reasons = new Map([
    ...outcome.flagged.map(({ id }) => [id, "Tied to malware. Approve it singly to see the evidence."] as const),
    ...[...outcome.refused, ...outcome.failed].map(({ id, reason }) => [id, reason] as const),
  ])
  return (
    <Notice
      tone={reasons.size === 0 ? "good" : "caution"}
      title={`${chosen.length - reasons.size} of ${counted(chosen.length, "request")} ${done[verb]}`}
    >
      <List size="sm">
        {chosen
          .filter(({ id }) => reasons.has(id))
          .map((request) => (
            <List.Item key={request.id}>{`${spelt(request)}: ${reasons.get(request.id)}`}</List.Item>
          ))}
      </List>
    </Notice>
  )
}

export const BulkForm = ({ queue, verb, chosen: selection }: Props): ReactNode => {
  // Decided rows leave the selection, and the report still has to name them.
  const [chosen] = useState(selection)
  const ids = chosen.map(({ id }) => id)
  const [terms, field] = useFields<Terms>({ decision_reason: "" })
  const preview = usePreview(queue, verb, ids)
  return (
    <Form
      submit={words(verb)}
      danger={verb === "reject"}
      disabled={!preview.isSuccess || passing(preview.data) === 0}
      run={() => queue.decideAll[verb](ids, terms)}
      result={(outcome) => <Report outcome={outcome} verb={verb} chosen={chosen} />}
    >
      <Loaded query={preview}>{(counts) => <Counts preview={counts} verb={verb} />}</Loaded>
      <Changes chosen={chosen} forecasts={preview.data?.forecasts ?? []} />
      {verb === "approve" && <ExpiryField usual={queue.usualSpan} {...field("expires_days")} />}
      <NoteField
        label="Reason"
        required={verb === "reject" && queue.needsReasonToReject}
        {...field("decision_reason")}
      />
    </Form>
  )
}
