import { type LibraryEvidence, maxPurlsPerRequest } from "@glacis/domain/evidence/evidence"
import { getLibraryEvidence } from "@glacis/domain/evidence/get-evidence"
import {
  type EvidenceReport,
  type EvidenceSubject,
  packagesOf,
  requestFor,
  toEvidenceReport,
} from "@glacis/domain/evidence/report"
import { exitCodeOf, exitCodes } from "@glacis/domain/inventory/scan"
import { getStatus } from "@glacis/domain/surfaces/sync/get-status"
import { type Backend, ServerDown } from "@glacis/library/backend/backend"
import { CommandFailed } from "@glacis/library/command-failed"
import { Array as Arrays, Effect } from "effect"
import { openBackend } from "../backend/open-backend.ts"
import { inconclusiveText } from "../inventory/gap-text.ts"
import { refreshFor } from "../sync/refresh.ts"
import { exitWith, notify, print, printJson } from "../terminal/output.ts"
import type { EvidenceOptions } from "./evidence-flags.ts"
import { evidenceText } from "./evidence-text.ts"
import { readTargets } from "./read-targets.ts"

const answersAll = ({ components, unresolved }: LibraryEvidence, purls: ReadonlyArray<string>): boolean => {
  const answered = new Set([...components, ...unresolved].map(({ purl }) => purl))
  return purls.every((purl) => answered.has(purl))
}

const askFor = (backend: Backend, subject: EvidenceSubject, purls: ReadonlyArray<string>) =>
  backend.call(getLibraryEvidence, requestFor(subject, purls), { repeatable: true }).pipe(
    // Unknown packages are part of the reply, so only the route itself can be missing.
    Effect.catchTag(
      "NotFound",
      () =>
        new CommandFailed({ detail: "CRA evidence is off: an admin can turn on the flag enable_cra_intel_surface" }),
    ),
    Effect.filterOrFail(
      (reply) => answersAll(reply, purls),
      () => new ServerDown({ detail: "The server did not answer for every package that it was asked about" }),
    ),
  )

const dataWarning = ({ sample_data, stale_feeds }: EvidenceReport): string | undefined => {
  if (sample_data) return "the evidence rests on sample data only"
  return stale_feeds.length > 0 ? `stale or not synced: ${stale_feeds.join(", ")}` : undefined
}

export const evidence = Effect.fnUntraced(function* (options: EvidenceOptions) {
  const subject = yield* readTargets(options.targets.length === 0 ? ["."] : options.targets, options.exclude)
  const backend = yield* openBackend({ ...options, extended: true })
  yield* backend.ifLocal(refreshFor(packagesOf(subject.purls)))
  // Read first, so that a sync in between cannot make the report claim newer data than it saw.
  const status = yield* backend.call(getStatus, {})
  const replies = yield* Effect.forEach(Arrays.chunksOf(subject.purls, maxPurlsPerRequest), (batch) =>
    askFor(backend, subject, batch),
  )
  const report = toEvidenceReport(subject, replies, status, new Date().toISOString())
  const warning = dataWarning(report)
  yield* options.json ? printJson(report) : print(evidenceText(report, warning))
  if (warning !== undefined) yield* notify(`warning: ${warning}. Run \`glacis sync\`.`)
  for (const { reason } of report.broken) yield* notify(`error: ${reason}`)
  const strictness = { ...options, failOn: [] }
  const exitCode = exitCodeOf({ ...report, results: [] }, strictness)
  if (exitCode === exitCodes.notConclusive) yield* notify(inconclusiveText(report.gaps, strictness))
  yield* exitWith(exitCode)
}, Effect.scoped)
