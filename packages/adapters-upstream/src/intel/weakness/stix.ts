import { maybe, maybeList } from "@glacis/domain/kernel/lenient"
import type { SyncRun } from "@glacis/domain/sync/source"
import { Effect, Option, Predicate, Schema, Stream } from "effect"
import { instantOf } from "../../sync/dates.ts"
import { arrayOf } from "../../sync/files.ts"
import { readable } from "./save-document.ts"

const StixObject = Schema.Struct({
  id: Schema.String,
  type: Schema.String,
  name: maybe(Schema.String),
  modified: maybe(Schema.String),
  revoked: maybe(Schema.Boolean),
  external_references: maybeList(Schema.Struct({ source_name: Schema.String, external_id: maybe(Schema.String) })),
  kill_chain_phases: maybeList(Schema.Struct({ phase_name: Schema.String })),
  source_ref: maybe(Schema.String),
  target_ref: maybe(Schema.String),
  x_mitre_deprecated: maybe(Schema.Boolean),
  x_mitre_domains: maybeList(Schema.String),
  x_mitre_version: maybe(Schema.String),
  x_capec_status: maybe(Schema.String),
})
export type StixObject = typeof StixObject.Type

const decodeObject = Schema.decodeUnknownOption(StixObject)

const isWanted = (raw: unknown): boolean =>
  Predicate.isObject(raw) &&
  (raw.type === "attack-pattern" || raw.type === "x-mitre-collection" || raw.relationship_type === "revoked-by")

/** Reads a STIX 2.0 or 2.1 bundle. Its date is that of the last change to what was read. */
export const readBundle = Effect.fnUntraced(function* (run: SyncRun, file: string) {
  const all = arrayOf(file, "/objects", (fraction) => run.progress("reading", fraction))
  const wanted = yield* Stream.runCollect(Stream.filter(all, isWanted))
  const objects = readable(run, wanted, (raw) => Option.getOrUndefined(decodeObject(raw)))
  const ofType = (wantedType: string) => objects.filter(({ type }) => type === wantedType)
  const dates = objects.flatMap(({ modified }) => instantOf(modified) ?? [])
  return {
    patterns: ofType("attack-pattern"),
    revocations: ofType("relationship"),
    version: ofType("x-mitre-collection")[0]?.x_mitre_version,
    date: dates.toSorted().at(-1) ?? new Date(0).toISOString(),
  }
})

export const externalIds = ({ external_references }: StixObject, source: RegExp): ReadonlyArray<string> =>
  external_references?.flatMap(({ source_name, external_id }) =>
    source.test(source_name) && external_id ? [external_id] : [],
  ) ?? []
