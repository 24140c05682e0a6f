import { Context, type Effect } from "effect"
import type { DeviceRef, Member } from "../../kernel/access/caller.ts"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import type { ViewScope } from "../view-scope.ts"
import type { Device } from "./device.ts"

export type NewDevice = Pick<Device, "org_id" | "user_id" | "team_id" | "hostname" | "platform" | "agent_version"> & {
  /** Without one, the store makes one up. */
  readonly device_id: string | null
  readonly key_digest: string
}

export interface AgentKey {
  readonly keyId: string
  readonly device: DeviceRef
  /** The user who enrolled the device. A device without one acts as a plain member itself. */
  readonly member: Member
}

export class DeviceStore extends Context.Service<
  DeviceStore,
  {
    /**
     * Runs `permit` with the number of the tenant's active devices and stores the device, in one transaction that
     * other enrollments in the tenant wait for. `whenTaken` is the failure for an id in use; a revoked device of the
     * same tenant gives its id up, and its approvals go with it.
     */
    enroll<E, R, Taken>(
      device: NewDevice,
      permit: (activeDevices: number, replacesRevoked: boolean) => Effect.Effect<void, E, R>,
      whenTaken: () => Taken,
    ): Effect.Effect<Device, E | Taken | Unavailable, R>
    /** Finds the tenant's devices that are not revoked. */
    findEnrolled(orgId: string, deviceId: string): Effect.Effect<DeviceRef | undefined, Unavailable>
    /** Finds no device that is revoked, or whose enroller is disabled or has left the tenant. */
    findByKey(digest: string): Effect.Effect<AgentKey | undefined, Unavailable>
    find(deviceId: string): Effect.Effect<Device | undefined, Unavailable>
    list(
      viewScope: ViewScope,
      status: Device["status"] | undefined,
      page: PageRequest,
    ): Effect.Effect<Page<Device>, Unavailable>
    /** Exact to a minute. */
    markSeen(keyDigest: string): Effect.Effect<void, Unavailable>
    recordHeartbeat(deviceId: string, agentVersion: string | null): Effect.Effect<void, Unavailable>
    revoke(deviceId: string): Effect.Effect<void, Unavailable>
  }
>()("glacis/identity/DeviceStore") {}
