import { Array as Arrays, Effect, Result } from "effect"
import { Directory, type Named, withoutServiceDomain } from "../../identity/directory.ts"
import { operatorId } from "../../kernel/access/caller.ts"
import type { Scope } from "../../policy/cascade.ts"

/** A user, a team or a device: whom an entry can be for. */
export const holderKinds = { user: "user", team: "team", endpoint: "device" } as const

type HeldScope = Exclude<Scope, "org">

/** Gives the id of the user, team or device that the text names, or else the reason why there is none. */
export type FindHolder = (scope: HeldScope, idOrName: string) => Result.Result<string, string>

const keysOf = (named: Named): ReadonlyArray<string> =>
  [named.id, withoutServiceDomain(named.name)].map((text) => `${named.kind} ${text.toLowerCase()}`)

/** Looks these ids and names up in the tenant, all at once. */
export const holdersAmong = Effect.fnUntraced(function* (orgId: string, idsOrNames: ReadonlyArray<string>) {
  const directory = yield* Directory
  const known = idsOrNames.length === 0 ? [] : yield* directory.known(orgId, [...new Set(idsOrNames)])
  const byKey = Arrays.groupBy(
    known.flatMap((named) => keysOf(named).map((key) => ({ key, id: named.id }))),
    ({ key }) => key,
  )
  const find: FindHolder = (scope, text) => {
    if (scope === "user" && text === operatorId) return Result.succeed(text)
    const kind = holderKinds[scope]
    const [found, another] = byKey[`${kind} ${text.toLowerCase()}`] ?? []
    if (another !== undefined) return Result.fail(`Several ${kind}s are called "${text}". Give the id of one.`)
    return Result.fromNullishOr(found?.id, () => `The organisation has no ${kind} "${text}"`)
  }
  return find
})
