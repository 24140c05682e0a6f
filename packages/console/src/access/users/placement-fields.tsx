import type { Role } from "@glacis/domain/kernel/access/caller"
import type { Tier } from "@glacis/domain/kernel/shaping/tier"
import type { ReactNode } from "react"
import { Choice, FieldRow, optionsOf } from "../../design/forms/fields.tsx"
import { tierOptions } from "../grants.tsx"
import { useSession } from "../session.ts"
import { roles } from "../tenant.tsx"
import { MembershipFields, type Memberships } from "./memberships.tsx"

export interface Placement {
  readonly org_id: string
  readonly role: Role
  /** Null follows the organisation's. */
  readonly tier: Tier | null
  readonly teams: Memberships
}

interface Props {
  readonly value: Placement
  readonly onChange: (change: Partial<Placement>) => void
}

export const PlacementFields = ({ value: { org_id, role, tier, teams }, onChange }: Props): ReactNode => {
  const highest = Math.max(roles.indexOf(useSession().user?.role ?? "member"), roles.indexOf(role))
  return (
    <>
      <FieldRow>
        <Choice
          label="Role"
          options={optionsOf(...roles.slice(0, highest + 1))}
          value={role}
          onChange={(picked) => onChange({ role: picked })}
        />
        <Choice
          label="Tier"
          options={[[null, "The organisation's"], ...tierOptions]}
          value={tier}
          onChange={(picked) => onChange({ tier: picked })}
        />
      </FieldRow>
      <MembershipFields orgId={org_id} value={teams} onChange={(picked) => onChange({ teams: picked })} />
    </>
  )
}
