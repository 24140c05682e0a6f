import { Button } from "@mantine/core"
import { CircleAlert, Compass } from "lucide-react"
import { lazy, type ReactNode, Suspense } from "react"
import { createBrowserRouter, Link, type RouteObject } from "react-router"
import { Guard } from "../access/guard.tsx"
import SignInPage from "../access/sign-in-page.tsx"
import { Page } from "../design/page.tsx"
import { Empty, Loading } from "../design/states.tsx"
import type { PageEntry } from "./page-entry.ts"
import { pages } from "./pages.ts"
import { Shell } from "./shell.tsx"

const NoSuchPage = (): ReactNode => (
  <Page title="No such page">
    <Empty
      icon={Compass}
      title="Nothing is at this address"
      action={
        <Button component={Link} to="/" variant="default">
          Go to the start
        </Button>
      }
    >
      Check the link, or pick a page from the menu.
    </Empty>
  </Page>
)

/** After an upgrade of the server, a tab that stayed open asks for files that are gone. */
const Crashed = (): ReactNode => (
  <Page title="Something went wrong">
    <Empty
      icon={CircleAlert}
      title="This page could not be shown"
      action={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      Glacis may have been upgraded since this tab was opened.
    </Empty>
  </Page>
)

const toRoute = ({ path, title, needs, load }: PageEntry): RouteObject => {
  const Content = lazy(load)
  return {
    path,
    errorElement: <Crashed />,
    element: (
      <Guard key={path} needs={needs} title={title}>
        <Suspense fallback={<Loading />}>
          <Content />
        </Suspense>
      </Guard>
    ),
  }
}

export const router = createBrowserRouter([
  {
    element: <Shell />,
    errorElement: <Crashed />,
    children: [
      ...pages.map(toRoute),
      { path: "/sign-in", element: <SignInPage /> },
      { path: "*", element: <NoSuchPage /> },
    ],
  },
])
