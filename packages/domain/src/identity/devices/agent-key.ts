import { Effect } from "effect"
import { type Caller, signInRequired } from "../../kernel/access/caller.ts"
import { Secrets } from "../secrets.ts"
import { DeviceStore } from "./device-store.ts"

export const agentKeyPrefix = "svc_fwagent_"

/** An agent key is a kind of caller of its own, with a firewall key's hourly rate. */
export const agentCaller = Effect.fnUntraced(function* (secret: string, address: string) {
  const devices = yield* DeviceStore
  const secrets = yield* Secrets
  const digest = secrets.digest(secret)
  const found = yield* devices.findByKey(digest)
  if (found === undefined) return yield* signInRequired()
  yield* devices.markSeen(digest)
  const { keyId, member, device } = found
  const key = { id: keyId, scope: "firewall" } as const
  return { kind: "agent", audience: member.tier, address, member, device, key } satisfies Caller
})
