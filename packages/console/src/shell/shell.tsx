import { AppShell, Box, Burger, Container, Group, Text } from "@mantine/core"
import { useQuery } from "@tanstack/react-query"
import { type ReactNode, useEffect, useRef, useState } from "react"
import { Link, Outlet, ScrollRestoration, useLocation } from "react-router"
import { loadSession, type Session, SessionContext } from "../access/session.ts"
import { SignIn } from "../access/sign-in.tsx"
import { queryClient, sessionKey } from "../api/queries.ts"
import { PageHidden } from "../design/forms/dialog.tsx"
import { Failure, Loading } from "../design/states.tsx"
import { SearchBox } from "../search/search-box.tsx"
import { DataBanner } from "../sync/data-banner.tsx"
import { AccountMenu, SchemeToggle } from "./header-controls.tsx"
import logo from "./logo.svg"
import { Navigation } from "./navigation.tsx"

/** Asking for the address that is open, as a second press of a page's button does, reads the page again. */
const useRereading = (): void => {
  const { key, pathname, search } = useLocation()
  const address = `${pathname}?${new URLSearchParams(search)}`
  const last = useRef({ key, address })
  useEffect(() => {
    if (key !== last.current.key && address === last.current.address) void queryClient.invalidateQueries()
    last.current = { key, address }
  }, [key, address])
}

const Frame = (): ReactNode => {
  const { key: visit } = useLocation()
  // The menu covers a phone's page, so it is open for one visit only, whatever leads to the next.
  const [openedOn, setOpenedOn] = useState<string>()
  const opened = openedOn === visit
  if (!opened && openedOn !== undefined) setOpenedOn(undefined)
  const toggle = (): void => setOpenedOn(opened ? undefined : visit)
  useRereading()
  return (
    <AppShell
      className="frame"
      transitionDuration={0}
      header={{ height: 56 }}
      navbar={{ width: 224, breakpoint: "sm", collapsed: { mobile: !opened } }}
    >
      <AppShell.Header px="md">
        <a href="#content" className="skip-link">
          Skip to content
        </a>
        <Group h="100%" gap="sm" wrap="nowrap">
          <Burger opened={opened} onClick={toggle} hiddenFrom="sm" size="sm" aria-label="Menu" aria-expanded={opened} />
          <Link to="/" className="brand" aria-label="Glacis">
            <img src={logo} alt="" width={28} height={28} />
            <Text span fw={650} size="lg" visibleFrom="sm">
              Glacis
            </Text>
          </Link>
          <Box flex={1} miw={0}>
            <SearchBox />
          </Box>
          <SchemeToggle />
          <AccountMenu />
        </Group>
      </AppShell.Header>
      <AppShell.Navbar p="sm" className="navigation" data-opened={opened}>
        <Navigation />
      </AppShell.Navbar>
      <AppShell.Main>
        <Container id="content" tabIndex={-1} size={1280} py="lg" px={{ base: "md", md: "xl" }}>
          <DataBanner />
          <Outlet />
        </Container>
      </AppShell.Main>
      <ScrollRestoration getKey={({ pathname }) => pathname} />
    </AppShell>
  )
}

/** When a session ends by itself, its page waits out of sight behind a sign-in, with all that was typed into it. */
const WithSession = ({ present }: { readonly present: Session }): ReactNode => {
  const [session, setSession] = useState(present)
  const resuming = present.user === undefined ? session.user : undefined
  if (resuming === undefined && session !== present) setSession(present)
  return (
    <SessionContext value={session}>
      <PageHidden value={resuming !== undefined}>
        <Frame key={session.user?.id} />
      </PageHidden>
      {resuming && (
        <Container component="main" className="session-ended">
          <SignIn resuming={resuming} />
        </Container>
      )}
    </SessionContext>
  )
}

export const Shell = (): ReactNode => {
  const { data, error, refetch } = useQuery({ queryKey: sessionKey, queryFn: loadSession, refetchOnWindowFocus: true })
  if (data === undefined) {
    return (
      <Container component="main" size="sm" py="20vh">
        {error === null ? <Loading /> : <Failure error={error} onRetry={refetch} />}
      </Container>
    )
  }
  return <WithSession present={data} />
}
