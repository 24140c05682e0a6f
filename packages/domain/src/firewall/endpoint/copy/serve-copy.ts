import { Context, Effect, Schema } from "effect"
import { Secrets } from "../../../identity/secrets.ts"
import { type Caller, signInRequired } from "../../../kernel/access/caller.ts"
import type { Policy } from "../../../kernel/access/policy.ts"
import { useCase } from "../../../kernel/access/use-case.ts"
import type { Unavailable } from "../../../kernel/errors.ts"
import { OpenStruct } from "../../../kernel/shaping/visibility.ts"
import { Text } from "../../../kernel/text.ts"
import { ChangeLog } from "../../../policy/lookup-index/change-log.ts"
import { packageRecords, Records, signalRecords, verdictRecords } from "./device-records.ts"
import { DataState, DevicePolicy, dataState, devicePolicyOf, Terms, termsOf } from "./terms.ts"

export const copyPolicy = {
  flags: ["enable_firewall_endpoint_mode"],
  accepts: ["agent"],
  rate: "proxy",
} as const satisfies Policy

const Part = Schema.Literals(["packages", "verdicts"])
export type DownloadedPart = typeof Part.Type

export class RecordKeys extends Context.Service<
  RecordKeys,
  {
    /** In an order of its own, from the start when `after` is blank. Only those that the tenant may know of. */
    page(
      part: DownloadedPart,
      orgId: string,
      after: string,
      limit: number,
    ): Effect.Effect<ReadonlyArray<string>, Unavailable>
  }
>()("glacis/firewall/RecordKeys") {}

const keysPerPage = 2000

/** Raise it with any change to a record's shape. A device that gets another number keeps the copy that it has. */
const recordFormat = 1

export const deviceOf = ({ member, device }: Caller) =>
  member && device ? Effect.succeed({ member, device }) : Effect.fail(signInRequired())

export const downloadIndex = useCase({
  name: "downloadIndex",
  summary: "Get a page of the records that this device judges by while the server is out of reach",
  policy: copyPolicy,
  input: Schema.Struct({
    part: Part,
    after: Schema.optionalKey(Text(2048).annotate({ description: "The previous page's `next`" })),
  }),
  output: OpenStruct({
    records: Records,
    /** Of the CVEs that these records name. */
    signals: Records,
    next: Schema.NullOr(Schema.String),
  }),
  run: Effect.fnUntraced(function* ({ part, after = "" }, { caller }) {
    const recordKeys = yield* RecordKeys
    const { orgId } = (yield* deviceOf(caller)).member
    const keys = yield* recordKeys.page(part, orgId, after, keysPerPage)
    const next = keys[keysPerPage - 1] ?? null
    if (part === "verdicts") return { records: yield* verdictRecords(keys, orgId), signals: [], next }
    const { records, cveIds } = yield* packageRecords(keys)
    return { records, signals: yield* signalRecords(cveIds), next }
  }),
})

export const getIndexChanges = useCase({
  name: "getIndexChanges",
  summary: "Get what has changed since this device last renewed its copy",
  policy: copyPolicy,
  input: Schema.Struct({
    cursor: Schema.optionalKey(Text(64)),
    policy_version: Schema.optionalKey(Text(64)),
  }),
  output: OpenStruct({
    format: Schema.Literal(recordFormat),
    cursor: Schema.String,
    terms: Terms,
    /** Holds for a copy that has all the changes, so not while there are `more`. */
    data: DataState,
    policy_version: Schema.String,
    /** Absent when the device has this version. */
    policy: Schema.optionalKey(DevicePolicy),
    /** Absent when the device has to download everything, and then go on from `cursor`. */
    changes: Schema.optionalKey(
      OpenStruct({
        more: Schema.Boolean,
        packages: Records,
        signals: Records,
        /** Of CVEs that the device may have no use for. */
        changed_signals: Records,
        /** They are downloaded whole, since a changed key could be another tenant's private name. */
        verdicts_changed: Schema.Boolean,
      }),
    ),
  }),
  run: Effect.fnUntraced(function* (asked, { caller }) {
    const changeLog = yield* ChangeLog
    const secrets = yield* Secrets
    const { member, device } = yield* deviceOf(caller)
    // Read before the log, so that the copy never claims a sync whose records it lacks.
    const data = yield* dataState
    const policy = yield* devicePolicyOf(member, device)
    const policy_version = secrets.digest(JSON.stringify([member.orgId, policy]))
    const state = {
      format: recordFormat,
      terms: yield* termsOf(caller, member, device),
      data,
      policy_version,
      ...(policy_version !== asked.policy_version && { policy }),
    } as const
    const logged = asked.cursor === undefined ? undefined : yield* changeLog.after(asked.cursor, keysPerPage)
    if (logged === undefined) return { ...state, cursor: yield* changeLog.latest }
    const { cursor, more, changed } = logged
    const { records, cveIds } = yield* packageRecords(changed.packages)
    const changes = {
      more,
      packages: records,
      signals: yield* signalRecords(cveIds),
      changed_signals: yield* signalRecords(changed.signals),
      verdicts_changed: changed.verdicts.length > 0,
    }
    return { ...state, cursor, changes }
  }),
})
