import { AffectedProduct } from "@glacis/domain/intel/cve/affected"
import type { EpssScore, KevEntry } from "@glacis/domain/intel/cve/cve"
import type { ListedCve } from "@glacis/domain/intel/cve/listed-cve"
import { type Exploit, ExploitIndex, Maturity } from "@glacis/domain/intel/exploitation/exploit"
import type { Sighting } from "@glacis/domain/intel/exploitation/sighting"
import { ActorKind, type ActorRecord, ActorSource } from "@glacis/domain/intel/exploitation/threat-actor"
import { isDay } from "@glacis/domain/kernel/days"
import { isCveId } from "@glacis/domain/packages/advisories/finding"
import { Severity } from "@glacis/domain/packages/advisories/severity"
import { Option, Schema } from "effect"

/** Reads a parsed line, or gives undefined. */
const reader = <Line, Item>(schema: Schema.Codec<Line, unknown>, toItem: (line: Line) => Item) => {
  const decode = Schema.decodeUnknownOption(schema)
  return (line: unknown): Item | undefined => Option.getOrUndefined(Option.map(decode(line), toItem))
}

const { String: Text, NullOr } = Schema
const Texts = Schema.Array(Text)
const CveId = Text.check(Schema.makeFilter(isCveId))
const Day = Text.check(Schema.makeFilter(isDay))
const Link = Text.check(Schema.isPattern(/^https?:\/\//i))

export const readKevLine = reader(
  Schema.Struct({
    cveId: CveId,
    vendor: Text,
    product: Text,
    name: Text,
    description: Text,
    requiredAction: Text,
    addedOn: Day,
    dueOn: NullOr(Day),
    ransomware: Schema.Boolean,
    cweIds: Texts,
  }).pipe(
    Schema.encodeKeys({
      cveId: "cve_id",
      requiredAction: "required_action",
      addedOn: "added_on",
      dueOn: "due_on",
      cweIds: "cwe_ids",
    }),
  ),
  (entry): KevEntry => entry,
)

export const readEpssLine = reader(
  Schema.Struct({ cve_id: CveId, score: Schema.Finite, percentile: Schema.Finite }),
  ({ cve_id, score, percentile }): EpssScore => ({ cveId: cve_id, score, percentile }),
)

export const readActorLine = reader(
  Schema.Struct({
    sources: Schema.Tuple([ActorSource]),
    id: Text,
    modified: Text,
    name: Text,
    kind: ActorKind,
    aliases: Texts,
    country: NullOr(Text),
    description: NullOr(Text),
    cve_ids: Schema.Array(CveId),
    references: Schema.Array(Link),
  }),
  ({ sources: [source], cve_ids, ...rest }): ActorRecord => ({ ...rest, source, cveIds: cve_ids }),
)

export const readExploitLine = reader(
  Schema.Struct({
    sources: Schema.Tuple([ExploitIndex]),
    id: Text,
    modified: Text,
    cve_id: CveId,
    published_on: NullOr(Day),
    title: Text,
    url: Link,
    maturity: Maturity,
    stars: NullOr(Schema.Int),
    forks: NullOr(Schema.Int),
  }),
  ({ sources: [source], cve_id, published_on, stars, forks, ...rest }): Exploit => ({
    ...rest,
    source,
    cveId: cve_id,
    publishedOn: published_on,
    ...(stars !== null && { stars }),
    ...(forks !== null && { forks }),
  }),
)

export const readSightingLine = reader(
  Schema.Struct({ id: Text, cve_id: CveId, seen_on: Day, type: Text, honeypot: Schema.Boolean }),
  ({ cve_id, seen_on, ...rest }): Sighting => ({ ...rest, cveId: cve_id, seenOn: seen_on }),
)

const Ssvc = Schema.Struct({
  exploitation: NullOr(Text),
  automatable: NullOr(Text),
  technicalImpact: NullOr(Text),
  decidedAt: NullOr(Text),
}).pipe(Schema.encodeKeys({ technicalImpact: "technical_impact", decidedAt: "decided_at" }))

export const readListedCveLine = reader(
  Schema.Struct({
    cve_id: CveId,
    cve_list: Schema.Struct({
      description: Text,
      published: NullOr(Text),
      modified: NullOr(Text),
      status: Text,
      severity: NullOr(Severity),
      cvss: NullOr(Schema.Finite),
      cvssVector: NullOr(Text),
      cvssVersion: NullOr(Text),
      cweIds: Texts,
      references: Texts,
      products: Schema.Array(Schema.Struct({ vendor: Text, product: Text })),
      cpes: Texts,
      affected: Schema.Array(AffectedProduct),
      credits: Schema.Array(Schema.Struct({ text: Text, role: NullOr(Text) })),
      ssvc: NullOr(Ssvc),
      discoveredOn: NullOr(Day),
    }).pipe(
      Schema.encodeKeys({
        cvssVector: "cvss_vector",
        cvssVersion: "cvss_version",
        cweIds: "cwe_ids",
        discoveredOn: "discovered_on",
      }),
    ),
  }),
  ({ cve_id, cve_list: { affected, credits, ssvc, discoveredOn, ...facts } }): ListedCve => ({
    facts: { id: cve_id, ...facts },
    affected,
    credits,
    ssvc,
    discoveredOn,
  }),
)
