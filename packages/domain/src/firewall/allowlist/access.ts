import type { Policy } from "../../kernel/access/policy.ts"
import { Forbidden } from "../../kernel/errors.ts"
import { reaches, type Tier } from "../../kernel/shaping/tier.ts"
import type { Scope } from "../../policy/cascade.ts"

export const allowlistAdmins: Policy = {
  flags: ["enable_firewall_tiered_allowlist"],
  accepts: ["session"],
  minRole: "tenant_admin",
}

export const allowlistReaders: Policy = {
  flags: ["enable_firewall_tiered_allowlist"],
  accepts: ["firewall", "session"],
}

export const tierRefusal = (orgTier: Tier, scope: Scope): Forbidden | undefined => {
  const needed = scope === "team" ? "pro" : "enterprise"
  return reaches(orgTier, needed)
    ? undefined
    : new Forbidden({ detail: `Entries at ${scope} scope need an organisation of the ${needed} tier` })
}
