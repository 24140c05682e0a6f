import type { Caller } from "../kernel/access/caller.ts"
import { administers } from "../kernel/access/role-authority.ts"
import { parseTarget } from "./target.ts"

/**
 * A webhook's address is its secret. Text that is no valid target is hidden too, since it may be a URL without its
 * scheme.
 */
const maskTarget = (written: string): string => {
  const target = parseTarget(written)
  if (target === undefined) return "(hidden)"
  return target.kind === "webhook" ? new URL(target.url).origin : written
}

/** A rule or a result, with no more than the host of each webhook. */
export const maskTargets = <Item extends { readonly notifications: ReadonlyArray<string> }>(item: Item): Item =>
  item.notifications.length === 0 ? item : { ...item, notifications: item.notifications.map(maskTarget) }

/** Only tenant admins see whole targets. A device is no admin, whoever enrolled it. */
export const targetsFor = ({ member, device }: Caller): typeof maskTargets =>
  member !== undefined && device === undefined && administers(member, member.orgId) ? (item) => item : maskTargets
