import type { Scope } from "@glacis/domain/policy/cascade"
import { type ReactNode, useState } from "react"
import { Picker } from "../../access/names.tsx"
import { useTenant } from "../../access/tenant.tsx"
import { api } from "../../api/client.ts"
import {
  CheckField,
  Choice,
  FieldRow,
  NoteField,
  type Options,
  optionsOf,
  useFields,
} from "../../design/forms/fields.tsx"
import { releaseLabel, scopes } from "../release.tsx"
import { blankRelease, ReleaseFields, tidyRelease } from "../release-fields.tsx"
import { ExpiryField } from "./expiry-field.tsx"
import { GatedForm } from "./gated-form.tsx"

export const scopeOptions: Options<Scope> = (["org", "team", "user", "endpoint"] as const).map((scope) => [
  scope,
  scopes[scope].label,
])

interface Entry {
  readonly verdict: "allow" | "block"
  readonly scope: Scope
  readonly scope_ref?: string | undefined
  readonly overridable: boolean
  readonly reason: string
  readonly expires_days?: number | undefined
}

export const EntryForm = (): ReactNode => {
  const org_id = useTenant()
  const [release, setRelease] = useState(blankRelease)
  const [entry, field, set] = useFields<Entry>({ verdict: "allow", scope: "org", overridable: true, reason: "" })
  const { ecosystem, name: package_name, version } = tidyRelease(release)
  return (
    <GatedForm
      submit="Add the entry"
      release={releaseLabel({ ecosystem, package_name, package_version: version })}
      run={(malicious_override_ack) =>
        api("addAllowlistEntry", { ...entry, ecosystem, package_name, version, org_id, malicious_override_ack })
      }
    >
      <ReleaseFields value={release} onChange={setRelease} anyVersion anyEcosystem={entry.verdict === "block"} />
      <FieldRow>
        <Choice label="Verdict" options={optionsOf("allow", "block")} {...field("verdict")} />
        <Choice
          label="Scope"
          options={scopeOptions}
          value={entry.scope}
          onChange={(scope) => set({ scope, scope_ref: undefined })}
        />
        <ExpiryField usual="No end" {...field("expires_days")} />
      </FieldRow>
      {entry.scope !== "org" && (
        <Picker
          key={entry.scope}
          kind={entry.scope === "endpoint" ? "device" : entry.scope}
          label={scopes[entry.scope].label}
          required
          {...field("scope_ref")}
        />
      )}
      <NoteField label="Reason" description="For whoever reads the allowlist later." {...field("reason")} />
      <CheckField
        label="Make it a floor"
        description="No narrower entry overrides a floor, and only a global admin can delete it."
        value={!entry.overridable}
        onChange={(floor) => set({ overridable: !floor })}
      />
    </GatedForm>
  )
}
