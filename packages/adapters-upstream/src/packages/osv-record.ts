import { distinct, maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { FilledText } from "@glacis/domain/kernel/text"
import type { Advisory, RangeEvent } from "@glacis/domain/packages/advisories/advisory"
import { scoreOfVectors } from "@glacis/domain/packages/advisories/cvss"
import { claimsMalware } from "@glacis/domain/packages/advisories/malware-claim"
import { severityOfLabel } from "@glacis/domain/packages/advisories/severity"
import { type Ecosystem, findEcosystem, normaliseName } from "@glacis/domain/packages/ecosystem"
import { Option, Predicate, Schema } from "effect"
import { instantOf } from "../sync/dates.ts"

const Severities = maybeList(Schema.Struct({ type: Schema.String, score: Schema.String }))

const Event = Schema.Struct({
  introduced: maybe(Schema.String),
  fixed: maybe(Schema.String),
  last_affected: maybe(Schema.String),
  limit: maybe(Schema.String),
})

const Affected = Schema.Struct({
  package: maybe(Schema.Struct({ ecosystem: Schema.String, name: FilledText(512) })),
  severity: Severities,
  ranges: maybeList(Schema.Struct({ type: Schema.String, events: Schema.Array(Event) })),
  versions: maybeList(Schema.String),
  database_specific: maybe(Schema.Unknown),
})
type Affected = typeof Affected.Type

const OsvRecord = Schema.Struct({
  id: FilledText(200),
  modified: Schema.String,
  published: maybe(Schema.String),
  withdrawn: maybe(Schema.String),
  aliases: maybeList(Schema.String),
  summary: maybe(Schema.String),
  details: maybe(Schema.String),
  severity: Severities,
  affected: maybeList(Affected),
  references: maybeList(Schema.Struct({ url: maybe(Schema.String) })),
  database_specific: maybe(Schema.Unknown),
})
type OsvRecord = typeof OsvRecord.Type

const decodeRecord = Schema.decodeUnknownOption(OsvRecord)

/** Each database puts what it likes in `database_specific`, so an odd value there is ignored, not rejected. */
const wordsAt = (specific: unknown, key: string): ReadonlyArray<string> =>
  Predicate.hasProperty(specific, key) ? [specific[key]].flat().filter(Predicate.isString) : []

/** A suffix names another repository of the same ecosystem, as in `Packagist:https://packages.drupal.org/8`. */
const ecosystemOf = ({ package: named }: Affected): Ecosystem | undefined =>
  findEcosystem(named?.ecosystem.split(":")[0] ?? "")

const eventsOf = (event: typeof Event.Type): ReadonlyArray<RangeEvent> =>
  (["introduced", "fixed", "last_affected", "limit"] as const).flatMap((kind) =>
    event[kind] ? [[kind, event[kind]]] : [],
  )

const summaryOf = ({ summary, details }: OsvRecord): string => {
  const text = (summary || details || "").replace(/\s+/g, " ").trim()
  return text.length > 200 ? `${text.slice(0, 199).toWellFormed()}…` : text
}

const packagesOf = (record: OsvRecord): Advisory["packages"] => {
  const byPackage = new Map<string, { ecosystem: Ecosystem; name: string; entries: Array<Affected> }>()
  for (const entry of record.affected ?? []) {
    const ecosystem = ecosystemOf(entry)
    if (ecosystem === undefined || !entry.package) continue
    const name = normaliseName(ecosystem, entry.package.name)
    const group = byPackage.get(`${ecosystem} ${name}`) ?? { ecosystem, name, entries: [] }
    group.entries.push(entry)
    byPackage.set(`${ecosystem} ${name}`, group)
  }
  const aliases = distinct(record.aliases ?? [])
  return [...byPackage.values()].map(({ ecosystem, name, entries }) => ({
    ecosystem,
    name,
    advisory: {
      id: record.id,
      aliases,
      summary: summaryOf(record),
      published: instantOf(record.published) ?? null,
      cvss: scoreOfVectors([record, ...entries].flatMap(({ severity }) => severity?.map(({ score }) => score) ?? [])),
      severity: severityOfLabel(wordsAt(record.database_specific, "severity")[0]),
      malware: claimsMalware({
        ids: [record.id, ...aliases],
        cweIds: wordsAt(record.database_specific, "cwe_ids"),
        categories: entries.flatMap((entry) => wordsAt(entry.database_specific, "categories")),
        referenceUrls: record.references?.flatMap(({ url }) => url ?? []) ?? [],
        summary: record.summary ?? "",
        details: record.details ?? "",
      }),
      versions: distinct(entries.flatMap(({ versions }) => versions ?? [])),
      // Commit ranges need the commit graph, and say nothing about versions.
      ranges: entries.flatMap(
        ({ ranges }) =>
          ranges?.filter(({ type }) => type !== "GIT").map(({ events }) => events.flatMap(eventsOf)) ?? [],
      ),
    },
  }))
}

/** `carriedBy` is the ecosystem whose feed had the record, which a withdrawn record may no longer name. */
export const readOsvRecord = (document: unknown, carriedBy?: Ecosystem): Advisory | undefined => {
  const record = Option.getOrUndefined(decodeRecord(document))
  const modified = instantOf(record?.modified)
  if (record === undefined || modified === undefined) return undefined
  const named = record.affected?.map(ecosystemOf) ?? []
  return {
    id: record.id,
    modified,
    ecosystems: distinct([...named, carriedBy].filter(Predicate.isNotUndefined)).toSorted(),
    packages: record.withdrawn ? [] : packagesOf(record),
    document,
  }
}
