import type { BundleTier } from "@glacis/domain/kernel/access/bundle"
import type { Tier } from "@glacis/domain/kernel/shaping/tier"
import type { ReactNode } from "react"
import { Choice, type FieldProps, type Options, optionsOf } from "../design/forms/fields.tsx"

export const tierOptions: Options<Tier> = optionsOf("free", "registered", "pro", "enterprise")

export const BundleField = (field: Omit<FieldProps<BundleTier | null>, "label">): ReactNode => (
  <Choice label="Global Intel licence" options={[[null, "None"], ...optionsOf("pro", "enterprise")]} {...field} />
)
