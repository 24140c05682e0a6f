import type { PackageRef } from "@glacis/domain/packages/ecosystem"
import type { ReactNode } from "react"
import { Choice, FieldRow, type Options, TextField } from "../design/forms/fields.tsx"
import { ecosystems } from "./ecosystems.ts"

export const blankRelease: PackageRef = { ecosystem: "npm", name: "", version: "" }

export const isPurl = (name: string): boolean => /^\s*pkg:/i.test(name)

/** People paste `chalk@5.6.1` or `flask==3.0.0` as the name. A package URL names its ecosystem, and the server reads it. */
export const tidyRelease = ({ ecosystem, name, version }: PackageRef): PackageRef => {
  if (isPurl(name)) return { ecosystem: "", name: name.trim(), version: version.trim() }
  const [, bare, pinned] = /^(.+?)\s*(?:@|==)\s*(v?\d\S*)$/.exec(name.trim()) ?? []
  return bare !== undefined && pinned !== undefined && [pinned, ""].includes(version.trim())
    ? { ecosystem, name: bare, version: pinned }
    : { ecosystem, name: name.trim(), version: version.trim() }
}

interface Props {
  readonly value: PackageRef
  readonly onChange: (release: PackageRef) => void
  /** A blank version stands for all of them. */
  readonly anyVersion?: boolean
  readonly anyEcosystem?: boolean
}

export const ReleaseFields = ({ value, onChange, anyVersion, anyEcosystem }: Props): ReactNode => {
  const names = new Set([...ecosystems, value.ecosystem, ...(anyEcosystem ? [""] : [])])
  const options: Options<string> = [...names].map((name) => [name, name || "Any"])
  return (
    <FieldRow>
      <Choice
        label="Ecosystem"
        options={isPurl(value.name) ? [[value.ecosystem, "As in the package URL"]] : options}
        value={value.ecosystem}
        onChange={(ecosystem) => onChange({ ...value, ecosystem })}
      />
      <TextField label="Package" required value={value.name} onChange={(name) => onChange({ ...value, name })} />
      <TextField
        label="Version"
        required={!anyVersion && !isPurl(value.name) && tidyRelease({ ...value, version: "" }).version === ""}
        placeholder={anyVersion && !isPurl(value.name) ? "Every version" : ""}
        value={value.version}
        onChange={(version) => onChange({ ...value, version })}
      />
    </FieldRow>
  )
}
