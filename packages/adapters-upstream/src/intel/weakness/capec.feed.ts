import { type AttackPattern, cweNumberOf } from "@glacis/domain/intel/weakness/catalogues"
import type { SyncRun } from "@glacis/domain/sync/source"
import { Duration, Effect } from "effect"
import { type Feed, fileUrl, pullFile } from "../../sync/feed.ts"
import { countIn, mitreNotice, readable, saveDocument } from "./save-document.ts"
import { externalIds, readBundle, type StixObject } from "./stix.ts"

const readPattern = (object: StixObject): AttackPattern | undefined => {
  const [id] = externalIds(object, /^capec$/)
  const cwes = externalIds(object, /^cwe$/).flatMap((cwe) => cweNumberOf(cwe) ?? [])
  return id === undefined ? undefined : { id, cwes, techniqueIds: externalIds(object, /^ATTACK$/) }
}

const load = Effect.fnUntraced(function* (run: SyncRun, file: string) {
  const bundle = yield* readBundle(run, file)
  const current = bundle.patterns.filter(({ x_capec_status }) => x_capec_status !== "Deprecated")
  const patterns = readable(run, current, readPattern)
  yield* saveDocument(run, {
    name: "capec",
    file,
    date: bundle.date,
    records: patterns.length,
    replaces: (stored) => stored,
    document: () => ({ date: bundle.date, patterns }),
  })
})

const fileName = "stix-capec.json"

export const capecFeed: Feed = {
  name: "capec",
  folder: "capec",
  title: "MITRE CAPEC attack patterns",
  licence: "CAPEC Terms of Use",
  notice: mitreNotice("CAPEC"),
  every: Duration.days(1),
  defaultUrl: `https://raw.githubusercontent.com/mitre/cti/master/capec/2.1/${fileName}`,
  pull: (run, { url }) => pullFile(run, fileUrl(url, fileName), (file) => load(run, file)),
  recognises: (path) => /\.json(\.gz)?$/i.test(path),
  load,
  count: countIn("capec", ({ patterns }) => patterns.length),
}
