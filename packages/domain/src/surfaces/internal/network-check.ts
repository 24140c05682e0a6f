import { Clock, Effect } from "effect"
import { Forbidden } from "../../kernel/errors.ts"
import { type Allowlists, allowsAddress, allowsHosts, shortAddress } from "../../kernel/internal/address-allowlist.ts"
import { InternalSettings, modeOf } from "../../kernel/internal/settings.ts"
import { toInstant } from "../../kernel/text.ts"
import { type Observation, Observations } from "./observations.ts"

/** Where a call to the internal plane came from. */
export interface CallOrigin {
  readonly address: string
  /**
   * The host names in the request. A client can forge them, so they are checked in addition to the address, never in
   * its place.
   */
  readonly hosts: ReadonlyArray<string>
  readonly method: string
  readonly path: string
}

/** Monitor mode lets a wrong address through, but not a wrong host name. */
export const checkNetwork = Effect.fnUntraced(function* (
  layer: Observation["layer"],
  { ips, domains }: Allowlists,
  { address, hosts, method, path }: CallOrigin,
): Effect.fn.Return<void, Forbidden, Observations> {
  const observations = yield* Observations
  if (!allowsAddress(ips, address)) {
    const client_ip = shortAddress(address)
    if (modeOf(yield* InternalSettings) === "enforce") {
      return yield* new Forbidden({ detail: `${client_ip} is not on the IP allowlist` })
    }
    const observed_at = toInstant(yield* Clock.currentTimeMillis)
    yield* observations.record({ observed_at, layer, client_ip, allowlist: ips, path, method })
    yield* Effect.logWarning(`Monitor mode let ${client_ip} past the ${layer} IP allowlist: ${method} ${path}`)
  }
  if (!allowsHosts(domains, hosts)) return yield* new Forbidden({ detail: "The host is not on the domain allowlist" })
})
