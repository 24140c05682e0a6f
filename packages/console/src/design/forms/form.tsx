import { Button, Group, Stack, Text } from "@mantine/core"
import { useMutation } from "@tanstack/react-query"
import { type ReactNode, use, useEffect, useRef } from "react"
import { endedSession } from "../../api/client.ts"
import { queryClient } from "../../api/queries.ts"
import { ActionError, Notice } from "../states.tsx"
import { Dialog, DialogContext, type DialogProps } from "./dialog.tsx"

export interface FormProps<Reply> {
  /** The button's text. */
  readonly submit: string
  readonly danger?: boolean
  readonly disabled?: boolean
  readonly run: () => Promise<Reply>
  /** Takes the place of the fields after a success. Where it gives nothing, a dialog closes. */
  readonly result?: (reply: Reply) => ReactNode
  readonly onSuccess?: (reply: Reply) => void
  readonly children: ReactNode
}

/** The result can hold a secret that is shown once, so neither a repeated Enter nor a double click may dismiss it. */
const Result = ({ onDone, children }: { readonly onDone: () => void; readonly children: ReactNode }): ReactNode => {
  const focused = useRef<HTMLDivElement>(null)
  useEffect(() => focused.current?.focus(), [])
  return (
    <Stack ref={focused} tabIndex={-1} style={{ outline: "none" }}>
      {children}
      <Button ml="auto" onClick={({ detail: clicks }) => clicks <= 1 && onDone()}>
        Done
      </Button>
    </Stack>
  )
}

/** A write. A refusal leaves the fields as they are; after a success, everything on screen is read again. */
export const Form = <Reply,>({
  submit,
  danger,
  disabled = false,
  run,
  result,
  onSuccess,
  children,
}: FormProps<Reply>): ReactNode => {
  const { close, onWritten } = use(DialogContext) ?? {}
  // Stays set after a success, because the form is still there while its dialog fades or the next page loads.
  const sent = useRef(false)
  const write = useMutation({
    mutationFn: () => run(),
    gcTime: 0,
    onError: () => {
      sent.current = false
    },
    onSuccess: (reply) => {
      void queryClient.invalidateQueries()
      onSuccess?.(reply)
      onWritten?.()
      if (!result?.(reply)) close?.()
    },
  })
  const startOver = (): void => {
    sent.current = false
    write.reset()
  }
  const shown = write.isSuccess && result?.(write.data)
  if (shown) return <Result onDone={close ?? startOver}>{shown}</Result>
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault()
        if (sent.current) return
        sent.current = true
        write.mutate()
      }}
    >
      <Stack gap="sm">
        {children}
        {endedSession(write.error) ? (
          <Notice tone="caution">Nothing was saved, because your session had ended. Send it again.</Notice>
        ) : (
          <ActionError error={write.error} />
        )}
        <Group justify="flex-end" gap="xs" mt={4}>
          {close && (
            <Button variant="default" disabled={write.isPending} onClick={close}>
              Cancel
            </Button>
          )}
          <Button type="submit" {...(danger && { color: "red" })} loading={write.isPending} disabled={disabled}>
            {submit}
          </Button>
        </Group>
      </Stack>
    </form>
  )
}

interface ConfirmProps extends DialogProps, Pick<FormProps<unknown>, "submit" | "run" | "onSuccess"> {}

/** Asks before a step that cannot be undone. Its children say what follows from it. */
export const Confirm = ({ submit, run, onSuccess, children, ...dialog }: ConfirmProps): ReactNode => (
  <Dialog {...dialog}>
    <Form submit={submit} run={run} {...(onSuccess && { onSuccess })} danger>
      <Text size="sm">{children}</Text>
    </Form>
  </Dialog>
)
