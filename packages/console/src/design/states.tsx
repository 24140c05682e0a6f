import { Box, Button, Group, Skeleton, Stack, Text, ThemeIcon } from "@mantine/core"
import type { UseQueryResult } from "@tanstack/react-query"
import { CircleAlert, Inbox, Info, type LucideIcon } from "lucide-react"
import { Activity, type ReactNode } from "react"
import { ApiError, endedSession } from "../api/client.ts"
import { colorOf, type Tone } from "./badges.tsx"
import { WithCode } from "./text.tsx"

export const Loading = (): ReactNode => (
  <Stack gap="sm" role="status" aria-label="Loading" aria-busy>
    <Skeleton height={18} width="40%" />
    <Skeleton height={18} />
    <Skeleton height={18} width="80%" />
  </Stack>
)

interface EmptyProps {
  readonly title: string
  /** What to do next. */
  readonly children: ReactNode
  readonly icon?: LucideIcon
  readonly action?: ReactNode
}

export const Empty = ({ title, children, icon: Icon = Inbox, action }: EmptyProps): ReactNode => (
  <Stack align="center" ta="center" gap={6} py="xl" px="md">
    <ThemeIcon variant="default" size={40} radius="xl" c="dimmed">
      <Icon size={18} />
    </ThemeIcon>
    <Text fw={600} size="sm">
      {title}
    </Text>
    <Text size="sm" c="dimmed" maw={440} mb={4}>
      {children}
    </Text>
    {action}
  </Stack>
)

/** One quiet line, for a part of a page that has nothing to show. */
export const Remark = ({ children }: { readonly children: ReactNode }): ReactNode => (
  <Text size="sm" c="dimmed">
    {children}
  </Text>
)

interface NoticeProps {
  readonly tone?: Tone
  readonly title?: ReactNode
  readonly children?: ReactNode
  readonly action?: ReactNode
}

export const Notice = ({ tone = "info", title, children, action }: NoticeProps): ReactNode => {
  const Icon = tone === "info" || tone === "good" || tone === "neutral" ? Info : CircleAlert
  return (
    <Group
      className="notice"
      style={{ "--tone": colorOf(tone) }}
      role={tone === "danger" ? "alert" : "status"}
      gap="sm"
    >
      <Icon size={18} color={colorOf(tone)} />
      <Box flex="1 1 200px" miw={0} fz="sm">
        {title && <Box fw={600}>{title}</Box>}
        {children}
      </Box>
      {action}
    </Group>
  )
}

const nextSteps: ReadonlyMap<number, string> = new Map([
  [0, "Check your connection, and that the server is running."],
  [401, "Sign in again."],
  [403, "Ask an admin of your organisation."],
  [404, "Check the spelling. It may also have been removed, or not be synced yet."],
  [422, "Correct the address or the filters."],
  [429, "Wait a while, or ask an admin for a higher tier."],
  [500, "The server's log has the cause."],
])

interface FailureProps {
  readonly error: Error
  readonly onRetry: () => void
}

/** A read that failed. */
export const Failure = ({ error, onRetry }: FailureProps): ReactNode => {
  const status = error instanceof ApiError ? error.status : 500
  const mayPass = status === 0 || status === 429 || status >= 500
  return (
    <Notice
      tone={mayPass ? "danger" : "caution"}
      title={<WithCode>{error.message}</WithCode>}
      action={
        mayPass && (
          <Button size="xs" variant="default" flex="none" onClick={() => onRetry()}>
            Try again
          </Button>
        )
      }
    >
      {nextSteps.get(status)}
    </Notice>
  )
}

/** Why a write was refused. It goes above the form's button. */
export const ActionError = ({ error }: { readonly error: Error | null }): ReactNode =>
  error && (
    <Notice tone="danger">
      <WithCode>{error.message}</WithCode>
    </Notice>
  )

interface LoadedProps<Data> {
  readonly query: UseQueryResult<Data>
  readonly children: (data: Data) => ReactNode
}

/**
 * A failure hides older data, which could be mistaken for current. The content stays mounted, since it can hold a draft
 * or a key that is shown once. An ended session is left to the shell, which hides the whole page.
 */
export const Loaded = <Data,>({ query, children }: LoadedProps<Data>): ReactNode => {
  if (query.isPending) return <Loading />
  if (query.isLoadingError) return <Failure error={query.error} onRetry={query.refetch} />
  const failure = endedSession(query.error) ? null : query.error
  return (
    <>
      {failure && <Failure error={failure} onRetry={query.refetch} />}
      <Activity mode={failure ? "hidden" : "visible"}>{children(query.data)}</Activity>
    </>
  )
}
