import { Button, Code, Paper, PasswordInput, Stack, Text, TextInput, Title } from "@mantine/core"
import { useDocumentTitle } from "@mantine/hooks"
import { useMutation } from "@tanstack/react-query"
import { type ReactNode, useState } from "react"
import { api } from "../api/client.ts"
import { ActionError, Notice } from "../design/states.tsx"
import { restartSession, resumeSession, type Session } from "./session.ts"

interface Props {
  /** The account whose session ended while a page was open. */
  readonly resuming?: NonNullable<Session["user"]>
}

/** Stands in for the page that was asked for, which appears at the same address afterwards. */
export const SignIn = ({ resuming }: Props): ReactNode => {
  const [email, setEmail] = useState(resuming?.email ?? "")
  const [password, setPassword] = useState("")
  const login = useMutation({
    mutationFn: () => api("login", { email, password }),
    onSuccess: () => (resuming ? resumeSession(resuming.id) : restartSession()),
  })
  useDocumentTitle(resuming ? "" : "Sign in · Glacis")
  return (
    <Paper maw={400} mx="auto" mt="10vh" p="xl" withBorder>
      <form
        onSubmit={(event) => {
          event.preventDefault()
          if (!login.isPending) login.mutate()
        }}
      >
        <Stack>
          <Title order={1}>Sign in</Title>
          {resuming && <Notice title="Your session has ended">Sign in again to go on. What you typed is kept.</Notice>}
          <TextInput
            label="E-mail"
            inputMode="email"
            autoComplete="username"
            autoCapitalize="none"
            autoFocus
            required
            withAsterisk={false}
            value={email}
            onChange={(event) => setEmail(event.target.value)}
          />
          <PasswordInput
            label="Password"
            autoComplete="current-password"
            required
            withAsterisk={false}
            value={password}
            onChange={(event) => setPassword(event.target.value)}
          />
          <ActionError error={login.error} />
          <Button type="submit" loading={login.isPending}>
            Sign in
          </Button>
          {resuming ? (
            <Button variant="default" onClick={restartSession}>
              Go on as a visitor
            </Button>
          ) : (
            <Text size="xs" c="dimmed">
              On a new server, <Code>glacis serve</Code> printed the first admin's password when it first started.
            </Text>
          )}
        </Stack>
      </form>
    </Paper>
  )
}
