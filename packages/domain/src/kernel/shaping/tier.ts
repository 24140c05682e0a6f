import { Schema } from "effect"

/** What an account can have, lowest first. */
export const Tier = Schema.Literals(["free", "registered", "pro", "enterprise"])
export type Tier = typeof Tier.Type

/** Whom a reply is shaped for, lowest first. The internal plane sees every field. */
export const audiences = ["anonymous", ...Tier.literals, "internal"] as const

/** Whom a reply is shaped for: nobody known, a tier, or the internal plane. */
export type Audience = (typeof audiences)[number]

const ranks: ReadonlyMap<string, number> = new Map(audiences.map((audience, rank) => [audience, rank]))

/** An unknown audience ranks lowest, so that a mistake hides fields instead of leaking them. */
export const reaches = (audience: string, minimum: Audience): boolean =>
  (ranks.get(audience) ?? 0) >= (ranks.get(minimum) ?? Number.POSITIVE_INFINITY)

export const lowerTier = (a: Tier, b: Tier): Tier => (reaches(a, b) ? b : a)
