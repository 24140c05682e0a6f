import { Group, Progress, Text } from "@mantine/core"
import type { ReactNode } from "react"
import { Tag, type Tone } from "../design/badges.tsx"
import { count, counted } from "../design/format.ts"
import { WithCode } from "../design/text.tsx"
import type { Source } from "./status.ts"

type Label = readonly [string, Tone]

const states: Readonly<Record<Source["state"], Label>> = {
  ok: ["Synced", "good"],
  syncing: ["Syncing", "info"],
  stale: ["Stale", "caution"],
  failed: ["Failed", "danger"],
  never_synced: ["Never synced", "neutral"],
}

const labelsOf = ({ state, freshness, turned_off, stale_after_days }: Source): ReadonlyArray<Label> => {
  if (state === "never_synced" && turned_off !== null) return [["Off", "neutral"]]
  // Nothing says whether the files of a catalogue are its newest edition.
  if (state === "ok" && stale_after_days === null) return [["Loaded", "neutral"]]
  return freshness === "stale" && state !== "stale" ? [states[state], states.stale] : [states[state]]
}

export const SourceState = ({ source }: { readonly source: Source }): ReactNode => (
  <Group gap={4} display="inline-flex" justify="flex-end">
    {labelsOf(source).map(([label, tone]) => (
      <Tag key={label} tone={tone}>
        {label}
      </Tag>
    ))}
  </Group>
)

/** An address in it may break anywhere, so that it never widens its column. */
const Remark = ({ children }: { readonly children: string }): ReactNode => (
  <Text size="xs" c="dimmed" style={{ overflowWrap: "anywhere" }}>
    <WithCode>{children}</WithCode>
  </Text>
)

export const SourceProgress = ({ source: { title, progress } }: { readonly source: Source }): ReactNode =>
  progress && (
    <>
      <Progress
        mt={6}
        size="sm"
        aria-label={`Sync of ${title}`}
        value={100 * (progress.fraction ?? 1)}
        animated={progress.fraction === null}
      />
      <Remark>{progress.step}</Remark>
    </>
  )

const stalenessOf = ({ age_seconds, from_files, stale_after_days }: Source): string => {
  if (age_seconds === null) return "It is dated in the future. Check the server's clock."
  const age = counted(Math.floor(age_seconds / 86_400), "day")
  return `${from_files ? `Its files are ${age} old` : `Not fetched for ${age}`}; the limit is ${stale_after_days}.`
}

export const SourceRemarks = ({ source }: { readonly source: Source }): ReactNode => (
  <>
    <SourceProgress source={source} />
    {source.last_error !== null && <Remark>{source.last_error}</Remark>}
    {source.freshness === "stale" && <Remark>{stalenessOf(source)}</Remark>}
    {source.turned_off !== null && <Remark>{`Not fetched: ${source.turned_off}`}</Remark>}
    {source.own_records > 0 && <Remark>{`Your own records: ${count(source.own_records)}`}</Remark>}
  </>
)
