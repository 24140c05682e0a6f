import type { Scope } from "@glacis/domain/policy/cascade"
import { Group, Text } from "@mantine/core"
import { Building2, Laptop, type LucideIcon, User, Users } from "lucide-react"
import type { ReactNode } from "react"
import { Name } from "../access/names.tsx"
import { useSession } from "../access/session.ts"
import { useAddress, useHoldsRole } from "../access/tenant.tsx"
import { RowTitle } from "../design/lists/listing.tsx"
import { PageLink } from "../design/text.tsx"

export interface Release {
  /** Null is every ecosystem. */
  readonly ecosystem: string | null
  readonly package_name: string
  /** Null is every version. */
  readonly package_version: string | null
}

export const releaseLabel = ({ package_name, package_version }: Release): string =>
  package_version ? `${package_name}@${package_version}` : package_name

interface Props {
  readonly release: Release
  /** Whose verdict the link explains. */
  readonly user?: string | null | undefined
  readonly device?: string | null | undefined
}

/** An exact release links to the explanation of its verdict. */
export const ReleaseName = ({ release, user, device }: Props): ReactNode => {
  const { ecosystem, package_name: name, package_version: version } = release
  const [address, isAdmin, { can }] = [useAddress(), useHoldsRole("tenant_admin"), useSession()]
  const whose = device ? { device } : { user: isAdmin ? user : null }
  return (
    <RowTitle>
      {ecosystem && version && can("explainDecision") ? (
        <PageLink to={address("/why", { ecosystem, name, version, ...whose })}>{releaseLabel(release)}</PageLink>
      ) : (
        releaseLabel(release)
      )}{" "}
      <Text span size="xs" c="dimmed" style={{ whiteSpace: "nowrap" }}>
        {ecosystem ?? "any ecosystem"}
        {!version && ", every version"}
      </Text>
    </RowTitle>
  )
}

export const scopes: Readonly<Record<Scope, { readonly label: string; readonly icon: LucideIcon }>> = {
  org: { label: "Organisation", icon: Building2 },
  team: { label: "Team", icon: Users },
  user: { label: "User", icon: User },
  endpoint: { label: "Device", icon: Laptop },
}

export const ScopeName = ({
  scope,
  scope_ref,
}: {
  readonly scope: Scope
  readonly scope_ref: string | null
}): ReactNode => {
  const { label, icon: Icon } = scopes[scope]
  return (
    <Group component="span" display="inline-flex" gap={6} wrap="nowrap">
      <Icon size={14} role="img" aria-label={label} color="var(--mantine-color-dimmed)" />
      <span>{scope_ref === null ? "Everyone" : <Name id={scope_ref} />}</span>
    </Group>
  )
}
