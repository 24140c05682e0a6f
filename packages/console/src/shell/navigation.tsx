import { Box, NavLink, Text } from "@mantine/core"
import type { ReactNode } from "react"
import { NavLink as RouterLink } from "react-router"
import { useSession } from "../access/session.ts"
import { PendingCount } from "../firewall/decisions/pending-count.tsx"
import { sections } from "./page-entry.ts"
import { pages } from "./pages.ts"

/** Lists only the pages that the caller may open. */
export const Navigation = (): ReactNode => {
  const { can } = useSession()
  const entries = pages.flatMap(({ path, title, needs, menu }) =>
    menu !== undefined && can(needs) ? [{ path, title, section: menu[0], Icon: menu[1] }] : [],
  )
  return sections
    .filter((name) => entries.some(({ section }) => section === name))
    .map((name) => (
      <Box key={name} mb="sm">
        <Text className="eyebrow" px="sm" py={4}>
          {name}
        </Text>
        {entries
          .filter(({ section }) => section === name)
          .map(({ path, title, Icon }) => (
            <NavLink
              key={path}
              component={RouterLink}
              to={path}
              label={title}
              leftSection={<Icon size={16} />}
              rightSection={<PendingCount path={path} />}
            />
          ))}
      </Box>
    ))
}
