import { Group, Paper, Stack, Text } from "@mantine/core"
import { ArrowRight } from "lucide-react"
import type { ReactNode } from "react"
import { Tag, VerdictBadge } from "../../design/badges.tsx"
import { Loaded, Notice } from "../../design/states.tsx"
import { Detail } from "../../design/text.tsx"
import type { Forecast, Queue } from "./queue.ts"
import { usePreview } from "./use-preview.ts"

const badgeOf = (standing: Forecast["before"]): ReactNode =>
  standing === null ? <Tag>By the rules</Tag> : <VerdictBadge action={standing.action} />

export const VerdictChange = ({ before, after }: Pick<Forecast, "before" | "after">): ReactNode => (
  <Group component="span" display="inline-flex" gap={6} wrap="nowrap">
    {badgeOf(before)}
    <ArrowRight size={14} role="img" aria-label="becomes" />
    {badgeOf(after)}
  </Group>
)

const Foreseen = ({ forecast }: { readonly forecast: Forecast }): ReactNode =>
  forecast.obstacle === null ? (
    <Paper withBorder p="sm">
      <Stack gap={4}>
        <Group gap="xs">
          <Text size="sm" fw={550}>
            Verdict now, and once approved
          </Text>
          <VerdictChange {...forecast} />
        </Group>
        <Detail>{forecast.before?.reason}</Detail>
      </Stack>
    </Paper>
  ) : (
    <Notice tone="caution" title="This cannot be approved">
      {forecast.obstacle}
    </Notice>
  )

/** What approving would do, and whether it cannot work. Asked as a dialog opens, since its list may be old. */
export const useConsequence = (queue: Queue, id: string): readonly [shown: ReactNode, isFutile: boolean] => {
  const preview = usePreview(queue, "approve", [id])
  const shown = (
    <Loaded query={preview}>
      {({ forecasts }) => forecasts?.map((forecast) => <Foreseen key={forecast.id} forecast={forecast} />)}
    </Loaded>
  )
  return [shown, preview.data?.forecasts?.some(({ obstacle }) => obstacle !== null) ?? false]
}
