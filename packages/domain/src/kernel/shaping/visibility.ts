import { Schema, type SchemaAST, Struct } from "effect"
import type { FlagName } from "../access/flags.ts"
import type { Audience } from "./tier.ts"

/** Who sees a field of a reply. A field without one is seen on the internal plane alone. */
export interface Visibility {
  readonly from: Audience
  /** While one of these is off the field is absent for everyone. */
  readonly flags: ReadonlyArray<FlagName>
}

declare module "effect/Schema" {
  namespace Annotations {
    interface Annotations {
      readonly visibility?: Visibility | undefined
    }
  }
}

export const visibilityOf = (field: SchemaAST.AST): Visibility | undefined => field.context?.annotations?.visibility

type Fields = Readonly<Record<string, Schema.Top>>

interface KeepType extends Struct.Lambda {
  <Field extends Schema.Top>(field: Field): Field["Rebuild"]
  readonly "~lambda.out": this["~lambda.in"] extends Schema.Top ? this["~lambda.in"]["Rebuild"] : never
}

const annotate = (visibility: Visibility): KeepType =>
  Struct.lambda<KeepType>((field: Schema.Top) => field.annotateKey({ visibility }))

/** Fields that every caller sees. */
export const open = <const F extends Fields>(fields: F) =>
  Struct.map(fields, annotate({ from: "anonymous", flags: [] }))

/** A struct whose every field every caller sees. */
export const OpenStruct = <const F extends Fields>(fields: F) => Schema.Struct(open(fields))

/** Fields that lower tiers, or everyone while a flag is off, do not get. Clients therefore see them as optional. */
export const visibleFrom = <const F extends Fields>(from: Audience, fields: F, ...flags: ReadonlyArray<FlagName>) =>
  Struct.map(Struct.map(fields, Schema.optionalKey), annotate({ from, flags }))

/** Fields that Glacis adds to a reply whose shape is otherwise fixed. */
export const extended = <const F extends Fields>(fields: F) =>
  visibleFrom("anonymous", fields, "enable_extended_fields")
