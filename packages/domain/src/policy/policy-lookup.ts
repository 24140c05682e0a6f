import { Context, type Effect } from "effect"
import type { Unavailable } from "../kernel/errors.ts"
import type { FirewallPolicy } from "./decide.ts"

/** The rules and allowlist entries that are in force for a tenant. */
export class PolicyLookup extends Context.Service<
  PolicyLookup,
  {
    /** `compilePolicy` makes one of plain rules and entries. Keep it for as long as they stand. */
    policy(orgId: string): Effect.Effect<FirewallPolicy, Unavailable>
  }
>()("glacis/policy/PolicyLookup") {}
