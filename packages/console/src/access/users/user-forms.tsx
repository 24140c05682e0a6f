import { useSetState } from "@mantine/hooks"
import { type ReactNode, useState } from "react"
import { api } from "../../api/client.ts"
import type { ReplyOf } from "../../api/operations.ts"
import { changedFields, mergedList } from "../../design/forms/changes.ts"
import { CheckField, FieldRow, TextField, useFields } from "../../design/forms/fields.tsx"
import { Form } from "../../design/forms/form.tsx"
import { BundleField } from "../grants.tsx"
import { Picker } from "../names.tsx"
import { useSession } from "../session.ts"
import { useHoldsRole } from "../tenant.tsx"
import { type Placement, PlacementFields } from "./placement-fields.tsx"

export interface OfUser {
  readonly user: ReplyOf<"getUser">
}

interface Change extends Partial<Placement> {
  readonly email?: string
  readonly disabled?: boolean
}

/** Sends only what was touched: a tier that is sent stops following the organisation's. */
export const EditUserForm = ({ user }: OfUser): ReactNode => {
  const [change, set] = useSetState<Change>({})
  const [password, setPassword] = useState("")
  const [start] = useState(user)
  const moves = useHoldsRole("global_admin")
  const isSelf = useSession().user?.id === user.id
  const shown = { ...start, ...change }
  const save = async (): Promise<unknown> => {
    const { id } = user
    const teams = change.teams && mergedList(start.teams, change.teams, (await api("getUser", { id })).teams)
    return api("updateUser", { id, ...change, teams, password: password || undefined })
  }
  return (
    <Form submit="Save" run={save}>
      {!user.service_account && (
        <FieldRow>
          <TextField
            label="E-mail"
            inputMode="email"
            required
            value={shown.email}
            onChange={(email) => set({ email })}
          />
          <TextField
            label="New password"
            type="password"
            autoComplete="new-password"
            placeholder="Unchanged"
            disabled={isSelf}
            description={isSelf ? "Change your own under Account and usage." : undefined}
            minLength={8}
            value={password}
            onChange={setPassword}
          />
        </FieldRow>
      )}
      {moves && (
        <Picker
          kind="organization"
          label="Organisation"
          description="A move revokes the devices that they enrolled."
          required
          value={shown.org_id}
          onChange={(org_id) =>
            org_id && org_id !== shown.org_id && set({ org_id, teams: org_id === user.org_id ? user.teams : [] })
          }
        />
      )}
      <PlacementFields value={shown} onChange={set} />
      <CheckField
        label="Disabled"
        description="Ends their sessions, and revokes their keys, devices and enrollment tokens for good."
        value={shown.disabled}
        onChange={(disabled) => set({ disabled })}
      />
    </Form>
  )
}

export const UserBundleForm = ({ user: { id, global_intel_tier, global_intel_expires_at } }: OfUser): ReactNode => {
  const [licence, field, set, start] = useFields({ global_intel_tier, global_intel_expires_at })
  const save = async (): Promise<unknown> => {
    // A grant sets the tier and the end together.
    const wanted = { ...(await api("getUser", { id })), ...changedFields(start, licence) }
    return wanted.global_intel_tier === null
      ? api("withdrawUserBundle", { id })
      : api("grantUserBundle", { id, tier: wanted.global_intel_tier, expires_at: wanted.global_intel_expires_at })
  }
  return (
    <Form submit="Save" run={save}>
      <FieldRow>
        <BundleField {...field("global_intel_tier")} />
        <TextField
          label="Ends on"
          description="It holds to the end of that day, in UTC. Blank is never."
          type="date"
          disabled={licence.global_intel_tier === null}
          value={licence.global_intel_expires_at?.slice(0, 10) ?? ""}
          onChange={(date) => set({ global_intel_expires_at: date || null })}
        />
      </FieldRow>
    </Form>
  )
}
