import { Clock, Effect, Schema } from "effect"
import { audited } from "../identity/admin-log.ts"
import { malwareReports } from "../intel/malware/malware-verdict.ts"
import { MalwareScanResult } from "../intel/malware/scan-result.ts"
import { type StoredMalwareScan, VerdictStore } from "../intel/malware/verdict-store.ts"
import { forGlobalAdmins } from "../kernel/access/role-authority.ts"
import { useCase } from "../kernel/access/use-case.ts"
import { invalidField, NotFound } from "../kernel/errors.ts"
import { PageOf, pageFields } from "../kernel/paging.ts"
import { OpenStruct } from "../kernel/shaping/visibility.ts"
import { FilledText, Instant, toInstant } from "../kernel/text.ts"
import { AdvisoryLookup } from "../packages/advisories/advisory-lookup.ts"
import { purlOfPackage } from "../packages/purl.ts"
import { releaseOfTarget } from "./target.ts"

export const Suspect = OpenStruct({
  purl: Schema.String,
  scan_id: Schema.String,
  scanned_at: Instant,
  scan: MalwareScanResult,
})

export const toSuspect = (scan: StoredMalwareScan): typeof Suspect.Type => ({
  purl: purlOfPackage(scan),
  scan_id: scan.scanId,
  scanned_at: scan.scannedAt,
  scan: scan.result,
})

export const listSuspects = useCase({
  name: "listSuspects",
  summary: "List the scans of public packages that came out SUSPECT and await a decision",
  policy: forGlobalAdmins,
  input: Schema.Struct(pageFields()),
  output: PageOf(Suspect),
  run: Effect.fnUntraced(function* (page) {
    const verdictStore = yield* VerdictStore
    const { items, total } = yield* verdictStore.suspects(page)
    return { total, items: items.map(toSuspect) }
  }),
})

const releaseNamed = (purl: string) => {
  const release = releaseOfTarget(purl)
  return release?.version && !/\p{Cc}/u.test(release.name + release.version)
    ? Effect.succeed(release)
    : Effect.fail(invalidField("purl", "Expected a package URL with a version, in an ecosystem that Glacis knows"))
}

export const Decided = Schema.Literals(["MALICIOUS", "CLEAN"])

export const listMalwareDecisions = useCase({
  name: "listMalwareDecisions",
  summary: "List the releases that a global admin has confirmed as malware or cleared",
  policy: forGlobalAdmins,
  input: Schema.Struct(pageFields()),
  output: PageOf(OpenStruct({ purl: Schema.String, verdict: Decided, reason: Schema.String, decided_at: Instant })),
  run: Effect.fnUntraced(function* (page) {
    const verdictStore = yield* VerdictStore
    const { items, total } = yield* verdictStore.decisions(page)
    return { total, items: items.map((item) => ({ ...item, purl: purlOfPackage(item), decided_at: item.decidedAt })) }
  }),
})

export const decideMalware = useCase({
  name: "decideMalware",
  summary: "Confirm a release as malware, or clear it, for every tenant",
  policy: forGlobalAdmins,
  input: Schema.Struct({ purl: FilledText(512), verdict: Decided, reason: FilledText(2000) }),
  output: OpenStruct({
    purl: Schema.String,
    verdict: Decided,
    decided_at: Instant,
    overruled_reports: Schema.Array(Schema.String),
  }),
  run: Effect.fnUntraced(function* ({ purl: spelt, verdict, reason }, { caller }) {
    const advisoryLookup = yield* AdvisoryLookup
    const verdictStore = yield* VerdictStore
    const release = yield* releaseNamed(spelt)
    const purl = purlOfPackage(release)
    const [dossier] = yield* advisoryLookup.dossiers([release])
    const knownReports = malwareReports(dossier?.assess(release.version).findings ?? [])
    const decidedAt = toInstant(yield* Clock.currentTimeMillis)
    const save = verdictStore.saveDecision({ ...release, verdict, reason, knownReports, decidedAt })
    yield* audited(caller, save, () => ({
      action: "malware.decide",
      orgId: null,
      target: purl,
      detail: { verdict, reason },
    }))
    return { purl, verdict, decided_at: decidedAt, overruled_reports: verdict === "CLEAN" ? knownReports : [] }
  }),
})

export const withdrawMalwareDecision = useCase({
  name: "withdrawMalwareDecision",
  summary: "Let the feeds and scans decide about a release again",
  policy: forGlobalAdmins,
  input: Schema.Struct({ purl: FilledText(512) }),
  output: OpenStruct({ purl: Schema.String }),
  run: Effect.fnUntraced(function* (input, { caller }) {
    const verdictStore = yield* VerdictStore
    const release = yield* releaseNamed(input.purl)
    const purl = purlOfPackage(release)
    const remove = Effect.filterOrFail(
      verdictStore.removeDecision(release),
      (removed) => removed,
      () => new NotFound({ detail: `There is no decision on ${purl}` }),
    )
    yield* audited(caller, remove, () => ({ action: "malware.withdraw", orgId: null, target: purl }))
    return { purl }
  }),
})
