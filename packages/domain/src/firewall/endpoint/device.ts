import { Data, type Effect, Schema } from "effect"
import type { DomainError } from "../../kernel/errors.ts"
import { byEcosystem, type ProxiedEcosystem } from "../proxy/ecosystems.ts"
import type { VerdictSource } from "../proxy/verdicts.ts"
import type { AgentPolicy } from "./kept-policy.ts"
import { type MalwarePage, MalwareReport } from "./malware-list.ts"

/** The calls that a device makes to its server. One that gets no usable answer fails with `Unavailable`. */
export interface DeviceServer extends VerdictSource {
  /** Gives the version of the device's policy. */
  readonly heartbeat: Effect.Effect<string, DomainError>
  readonly policy: Effect.Effect<AgentPolicy, DomainError>
  malwarePage(
    ecosystem: ProxiedEcosystem,
    after: string,
  ): Effect.Effect<MalwarePage & { readonly version: string }, DomainError>
}

export const KeptMalware = Schema.Struct({
  fetched_at: Schema.String,
  ...byEcosystem(() => Schema.Array(MalwareReport)),
})
export type KeptMalware = typeof KeptMalware.Type

/** A copy could not be written. */
export class NotKept extends Data.TaggedError("NotKept")<{ readonly detail: string }> {}

export interface KeptCopy<Value> {
  /** A damaged copy counts as none. */
  readonly read: Effect.Effect<Value | undefined>
  write(value: Value): Effect.Effect<void, NotKept>
}

/** What a device keeps of its server, to judge by during an outage. */
export interface KeptCopies {
  readonly policy: KeptCopy<AgentPolicy>
  readonly malware: KeptCopy<KeptMalware>
  readonly discard: Effect.Effect<void>
}

/** An enrolled machine, as `glacis system` sees it. */
export interface EnrolledDevice {
  readonly server: DeviceServer
  readonly kept: KeptCopies
  /** Writes one line to the service's log. */
  readonly notify: (line: string) => Effect.Effect<void>
}
