import { Code, Stack } from "@mantine/core"
import type { ReactNode } from "react"
import { useSession } from "../access/session.ts"
import { Notice } from "../design/states.tsx"
import { PageLink } from "../design/text.tsx"
import { type Source, type Status, useSampleEnd, useStatus } from "./status.ts"

const shownNames = 4

const namesOf = (sources: ReadonlyArray<Source>): string => {
  const names = sources.map(({ name }) => name)
  if (names.length <= shownNames + 1) return names.join(", ")
  return `${names.slice(0, shownNames).join(", ")} and ${names.length - shownNames} more`
}

const details = <PageLink to="/sources">See the sources</PageLink>

const firstLoadNotice = ({ sample_data, sources }: Status): ReactNode => {
  const loading = sources.find(({ state, freshness }) => state === "syncing" && freshness === "missing")
  if (sample_data) {
    return (
      <Notice tone="caution" title="This is sample data">
        A package that looks clean here may not be. The first sync of the real feeds replaces it.
      </Notice>
    )
  }
  if (loading !== undefined) {
    return (
      <Notice title={`The first sync is loading ${loading.title}`}>
        Answers are incomplete until it has finished.
      </Notice>
    )
  }
  const essential = sources.filter(({ essential }) => essential)
  const untried = essential.filter(({ state }) => state === "never_synced")
  const lacksKev = untried.some(({ name }) => name === "kev")
  const lacksAdvisories = untried.length - Number(lacksKev) === essential.length - 1
  if (!lacksKev && !lacksAdvisories) return null
  return (
    <Notice tone="caution" title={lacksAdvisories ? "No package advisories are loaded yet" : "KEV is not loaded yet"}>
      {lacksAdvisories ? "No package can be checked." : "Rules cannot tell which flaws are exploited."} Run{" "}
      <Code>glacis sync</Code>, or <Code>glacis sync --from DIR</Code> without a network.
    </Notice>
  )
}

const hasFailed = ({ last_error }: Source): boolean => last_error !== null

/**
 * Everyone is told of trouble with the feeds that verdicts rest on. Whoever runs the server is told of the other feeds
 * too.
 */
const troubleNotice = ({ sources }: Status, runsServer: boolean): ReactNode => {
  const watched = sources.filter(({ essential, turned_off }) => essential || (runsServer && turned_off === null))
  const failed = watched.filter(hasFailed)
  const stale = watched.filter(({ freshness }) => freshness === "stale")
  if (failed.length === 0 && stale.length === 0) return null
  const verdictsSuffer = [...failed, ...stale].some(({ essential, freshness }) => essential && freshness !== "fresh")
  const title = [
    stale.length > 0 && `Stale: ${namesOf(stale)}.`,
    failed.length > 0 && `Failed to sync: ${namesOf(failed)}.`,
  ]
  return (
    <Notice tone={verdictsSuffer ? "danger" : "caution"} title={title.filter(Boolean).join(" ")} action={details}>
      {verdictsSuffer
        ? "A package that looks clean here may not be."
        : "What these feeds have published since their last sync is missing."}
    </Notice>
  )
}

/** On every page, because every answer is only as good as the data behind it. */
export const DataBanner = (): ReactNode => {
  const { data } = useStatus()
  const runsServer = useSession().can("createInternalKey")
  useSampleEnd(data?.sample_data)
  const [first, trouble] = data ? [firstLoadNotice(data), troubleNotice(data, runsServer)] : []
  return (
    (first || trouble) && (
      <Stack mb="lg" gap="xs">
        {first}
        {trouble}
      </Stack>
    )
  )
}
