import type { AttackMatrix, Technique } from "@glacis/domain/intel/weakness/catalogues"
import type { SyncRun } from "@glacis/domain/sync/source"
import { Duration, Effect } from "effect"
import { type Feed, fileUrl, pullFile } from "../../sync/feed.ts"
import { countIn, mitreNotice, readable, saveDocument } from "./save-document.ts"
import { externalIds, readBundle, type StixObject } from "./stix.ts"

const techniqueIdOf = (object: StixObject): string | undefined =>
  externalIds(object, /^mitre-(\w+-)?attack$/).find((id) => /^T\d{4}(\.\d{3})?$/.test(id))

const readTechnique = (object: StixObject): Technique | undefined => {
  const id = techniqueIdOf(object)
  if (id === undefined || !object.name) return undefined
  const tactics = object.kill_chain_phases?.map(({ phase_name }) => phase_name) ?? []
  return { id, name: object.name, tactics, url: `https://attack.mitre.org/techniques/${id}` }
}

const load = Effect.fnUntraced(function* (run: SyncRun, file: string) {
  const { patterns, revocations, version, date } = yield* readBundle(run, file)
  const current = patterns.filter(({ revoked, x_mitre_deprecated }) => !revoked && !x_mitre_deprecated)
  const idOfObject = new Map(patterns.map((object) => [object.id, techniqueIdOf(object)]))
  const successors = revocations.flatMap(({ source_ref, target_ref }) => {
    const [revoked, successor] = [source_ref, target_ref].map((reference) => idOfObject.get(reference ?? ""))
    return revoked && successor ? [[revoked, successor] as const] : []
  })
  const matrix: AttackMatrix = {
    // STIX 2.0 bundles do not state their release.
    version: version ?? date.slice(0, 10),
    date,
    techniques: readable(run, current, readTechnique).filter(({ id }) => !id.includes(".")),
    successors: Object.fromEntries(successors),
  }
  const domain = current[0]?.x_mitre_domains?.[0] ?? "enterprise-attack"
  yield* saveDocument(run, {
    name: "attack",
    file,
    date,
    records: matrix.techniques.length,
    replaces: (stored) => stored[domain],
    document: (stored) => ({ ...stored, [domain]: matrix }),
  })
})

const fileName = "enterprise-attack.json"

export const attackFeed: Feed = {
  name: "attack",
  folder: "attack",
  title: "MITRE ATT&CK techniques",
  licence: "ATT&CK Terms of Use",
  notice: mitreNotice("ATT&CK"),
  every: Duration.days(1),
  defaultUrl: `https://raw.githubusercontent.com/mitre-attack/attack-stix-data/master/enterprise-attack/${fileName}`,
  pull: (run, { url }) => pullFile(run, fileUrl(url, fileName), (file) => load(run, file)),
  recognises: (path) => /(^|\/)(enterprise|ics|mobile)-attack[^/]*\.json(\.gz)?$/i.test(path),
  load,
  count: countIn("attack", (matrices) => Object.values(matrices).flatMap(({ techniques }) => techniques).length),
}
