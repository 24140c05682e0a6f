import type { Role } from "@glacis/domain/kernel/access/caller"
import { Box } from "@mantine/core"
import { type ComponentProps, Fragment, type ReactNode } from "react"
import { useNavigate } from "react-router"
import { useApi } from "../api/queries.ts"
import { useFilters } from "../design/address.ts"
import { Page } from "../design/page.tsx"
import { Picker } from "./names.tsx"
import { useSession } from "./session.ts"

/** Lowest first. */
export const roles: ReadonlyArray<Role> = ["member", "tenant_admin", "platform_admin", "global_admin"]

export const useHoldsRole = (minimum: Role): boolean =>
  roles.indexOf(useSession().user?.role ?? "member") >= roles.indexOf(minimum)

/** The organisation that the address names. Undefined is the user's own. */
export const useTenant = (): string | undefined => useFilters().get("org")

export const useTenantId = (): string => {
  const { user } = useSession()
  return useTenant() ?? user?.org_id ?? ""
}

/** Makes addresses that stay in the same organisation. */
export const useAddress = (): ((
  path: string,
  query?: Readonly<Record<string, string | null | undefined>>,
) => string) => {
  const org = useTenant()
  return (path, query) => {
    const given = Object.entries({ org, ...query }).flatMap(([name, value]) => (value ? [[name, value]] : []))
    return given.length === 0 ? path : `${path}?${new URLSearchParams(given)}`
  }
}

const TenantPicker = (): ReactNode => {
  const navigate = useNavigate()
  const tenantId = useTenantId()
  const { data } = useApi("searchDirectory", { kind: "organization" })
  return (
    data !== undefined &&
    data.items.length > 1 && (
      <Box w={220}>
        <Picker
          kind="organization"
          label="Organisation"
          labelHidden
          required
          value={tenantId}
          onChange={(org) => navigate({ search: `?org=${org}` })}
        />
      </Box>
    )
  )
}

interface Props extends ComponentProps<typeof Page> {
  /** The role that may act in other organisations here. */
  readonly crossesFrom?: Role
}

/** A page about one organisation. Those who may act in others get to pick it. */
export const TenantPage = ({ crossesFrom = "platform_admin", actions, children, ...heading }: Props): ReactNode => {
  const crosses = useHoldsRole(crossesFrom)
  const tenantId = useTenantId()
  return (
    <Page
      {...heading}
      actions={
        <>
          {crosses && <TenantPicker />}
          {actions}
        </>
      }
    >
      <Fragment key={tenantId}>{children}</Fragment>
    </Page>
  )
}
