import type { Mapping } from "@glacis/domain/intel/weakness/catalogues"
import { distinct, maybe } from "@glacis/domain/kernel/lenient"
import { isCveId } from "@glacis/domain/packages/advisories/finding"
import type { SyncRun } from "@glacis/domain/sync/source"
import { Duration, Effect, Option, Schema } from "effect"
import { instantOf } from "../../sync/dates.ts"
import { type Feed, fileUrl, pullFile } from "../../sync/feed.ts"
import { documentOf, textOf, unreadable } from "../../sync/files.ts"
import { type MappingRow, parseMappingsCsv } from "./mappings-csv.ts"
import { countIn, readable, saveDocument } from "./save-document.ts"

const KevMappings = Schema.Struct({
  metadata: Schema.Struct({ technology_domain: Schema.String, last_update: Schema.String }),
  mapping_objects: Schema.Array(Schema.Unknown),
})

const decodeObject = Schema.decodeUnknownOption(
  Schema.Struct({ capability_id: Schema.String, attack_object_id: maybe(Schema.String) }),
)

const toRow = (raw: unknown): MappingRow => {
  const object = Option.getOrUndefined(decodeObject(raw))
  return { cve: object?.capability_id ?? "", techniques: object?.attack_object_id ?? "" }
}

const readJson = Effect.fnUntraced(function* (file: string) {
  const { metadata, mapping_objects } = yield* documentOf(file, KevMappings)
  const date = instantOf(metadata.last_update.replace(/^(\d\d)\/(\d\d)\/(\d{4})$/, "$3-$1-$2")) ?? null
  return { publication: `kev-${metadata.technology_domain}`, date, rows: mapping_objects.map(toRow) }
})

const readCsv = Effect.fnUntraced(function* (file: string) {
  const text = yield* textOf(file)
  const rows = yield* Effect.try({ try: () => parseMappingsCsv(text), catch: unreadable(file) })
  return { publication: "attack-to-cve", date: null, rows }
})

/** The published cells have typing errors such as `T11190`. What is not an id is left out, never mended. */
const readMapping = ({ cve, techniques }: MappingRow): Mapping | undefined => {
  const cveId = cve.trim().toUpperCase()
  const techniqueIds = distinct(techniques.toUpperCase().match(/\bT\d{4}(\.\d{3})?\b/g) ?? [])
  return isCveId(cveId) ? { cveId, techniqueIds } : undefined
}

const load = Effect.fnUntraced(function* (run: SyncRun, file: string) {
  const { publication, date, rows } = /\.csv(\.gz)?$/i.test(file) ? yield* readCsv(file) : yield* readJson(file)
  const mappings = readable(run, rows, readMapping).filter(({ techniqueIds }) => techniqueIds.length > 0)
  yield* saveDocument(run, {
    name: "mappings",
    file,
    date,
    records: mappings.length,
    replaces: (stored) => stored[publication],
    document: (stored) => ({ ...stored, [publication]: { date, mappings } }),
  })
})

const publisher = "https://raw.githubusercontent.com/center-for-threat-informed-defense"
const kevFile = "kev-07.28.2025_attack-16.1-enterprise.json"
const csvFile = "Att%26ckToCveMappings.csv"
const published = [
  `${publisher}/mappings-explorer/main/mappings/kev/attack-16.1/kev-07.28.2025/enterprise/${kevFile}`,
  `${publisher}/attack_to_cve/master/${csvFile}`,
]

/** A mirror is one file, or a folder that holds both. */
const mirrored = (mirror: string): ReadonlyArray<string> =>
  distinct([kevFile, csvFile].map((name) => fileUrl(mirror, name)))

export const mappingsFeed: Feed = {
  name: "attack-mappings",
  folder: "attack",
  title: "CVE-to-ATT&CK mappings of the Center for Threat-Informed Defense",
  licence: "Apache-2.0",
  every: Duration.days(1),
  defaultUrl: publisher,
  pull: (run, { url, isMirror }) =>
    Effect.forEach(isMirror ? mirrored(url) : published, (file) => pullFile(run, file, (got) => load(run, got)), {
      discard: true,
    }),
  recognises: (path) => /(^|\/)kev[^/]*\.json(\.gz)?$|\.csv(\.gz)?$/i.test(path),
  load,
  count: countIn(
    "mappings",
    (sets) => new Set(Object.values(sets).flatMap(({ mappings }) => mappings.map(({ cveId }) => cveId))).size,
  ),
}
