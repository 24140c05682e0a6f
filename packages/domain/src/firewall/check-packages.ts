import { Effect } from "effect"
import { AccountStore } from "../identity/accounts/account-store.ts"
import { type Caller, operatorOf } from "../kernel/access/caller.ts"
import { useCase } from "../kernel/access/use-case.ts"
import { Forbidden } from "../kernel/errors.ts"
import { evaluatePackages } from "./evaluate.ts"

/**
 * An internal key has no user, so it evaluates as its organisation's operator, to whom only organisation-wide entries
 * apply.
 */
const inTenant = Effect.fnUntraced(function* (caller: Caller) {
  if (caller.internalKey === undefined) return caller
  const accountStore = yield* AccountStore
  const { orgId } = caller.internalKey
  const organization = orgId === null ? undefined : yield* accountStore.findOrganization(orgId)
  if (organization !== undefined) return operatorOf(organization, caller.audience)
  return yield* new Forbidden({ detail: "This key belongs to no organisation, so no firewall rules apply to it" })
})

/** Evaluation for the tool interface, which internal keys call too. */
export const checkPackages = useCase({
  ...evaluatePackages,
  name: "checkPackages",
  run: (input, call) =>
    Effect.flatMap(inTenant(call.caller), (caller) => evaluatePackages.run(input, { ...call, caller })),
})
