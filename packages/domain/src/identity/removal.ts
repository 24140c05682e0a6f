import { Schema } from "effect"
import { OpenStruct } from "../kernel/shaping/visibility.ts"
import { Uuid } from "../kernel/text.ts"

export const ById = Schema.Struct({ id: Uuid })

export const Removed = OpenStruct({ id: Schema.String, removed: Schema.Literal(true) })

export const removed = (id: string): typeof Removed.Type => ({ id, removed: true })
