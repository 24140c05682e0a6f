import { Schema } from "effect"

/** Weakest first. */
export const Action = Schema.Literals(["allow", "audit", "warn", "require_approval", "block"])
export type Action = typeof Action.Type

export const refuses = (action: Action): boolean => action === "block" || action === "require_approval"

export const strengthOf = (action: Action): number => Action.literals.indexOf(action)
