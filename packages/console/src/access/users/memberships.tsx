import { ActionIcon, Box, Group } from "@mantine/core"
import { X } from "lucide-react"
import type { ReactNode } from "react"
import type { ItemOf } from "../../api/operations.ts"
import { CheckField } from "../../design/forms/fields.tsx"
import { Name, Picker } from "../names.tsx"

export type Memberships = ItemOf<"listUsers">["teams"]

export const TeamList = ({ teams }: { readonly teams: Memberships }): ReactNode =>
  teams.map(({ team_id, role }, index) => (
    <span key={team_id}>
      {index > 0 && ", "}
      <Name id={team_id} />
      {role === "team_admin" && " (admin)"}
    </span>
  ))

interface Props {
  readonly orgId: string
  readonly value: Memberships
  readonly onChange: (teams: Memberships) => void
}

export const MembershipFields = ({ orgId, value, onChange }: Props): ReactNode => {
  const without = (id: string): Memberships => value.filter(({ team_id }) => team_id !== id)
  return (
    <>
      <Picker
        key={value.length}
        kind="team"
        label="Teams"
        placeholder="Add to a team"
        orgId={orgId}
        value={undefined}
        onChange={(id) =>
          id && without(id).length === value.length && onChange([...value, { team_id: id, role: "member" }])
        }
      />
      {value.map((membership) => (
        <Group key={membership.team_id} pl="sm" wrap="nowrap">
          <Box flex={1} fz="sm" className="breaks">
            <Name id={membership.team_id} />
          </Box>
          <CheckField
            label="Team admin"
            value={membership.role === "team_admin"}
            onChange={(leads) =>
              onChange(
                value.map((each) => (each === membership ? { ...each, role: leads ? "team_admin" : "member" } : each)),
              )
            }
          />
          <ActionIcon
            variant="default"
            aria-label="Take out of this team"
            onClick={() => onChange(without(membership.team_id))}
          >
            <X size={14} />
          </ActionIcon>
        </Group>
      ))}
    </>
  )
}
