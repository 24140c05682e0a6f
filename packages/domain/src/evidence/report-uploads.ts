import { Array as Arrays, Clock, Effect, Schema } from "effect"
import { LockfileReader } from "../firewall/uploads/ports.ts"
import { Lockfiles, readInventory, toUpload } from "../firewall/uploads/scan-files.ts"
import { useCase } from "../kernel/access/use-case.ts"
import { TooLarge } from "../kernel/errors.ts"
import { plural, toInstant } from "../kernel/text.ts"
import { CoverageLookup } from "../sync/coverage-lookup.ts"
import { sourceStatuses } from "../sync/status.ts"
import { type LibraryEvidence, maxEntriesPerReply, maxPurlsPerRequest } from "./evidence.ts"
import { getLibraryEvidence } from "./get-evidence.ts"
import { EvidenceReport, requestFor, toEvidenceReport, toEvidenceSubject } from "./report.ts"

export const reportEvidence = useCase({
  name: "reportEvidence",
  summary: "Give the CRA evidence report of `glacis evidence` for lockfiles or SBOMs",
  policy: { ...getLibraryEvidence.policy, accepts: ["session"] },
  input: Schema.Struct({ lockfiles: Lockfiles }),
  output: EvidenceReport,
  run: Effect.fnUntraced(function* ({ lockfiles }, call) {
    const reader = yield* LockfileReader
    const coverageLookup = yield* CoverageLookup
    const uploads = lockfiles.map(toUpload)
    const inputs = uploads.map((upload) => ({ name: upload.path, sha256: reader.sha256(upload) }))
    const subject = toEvidenceSubject(inputs, yield* readInventory(uploads))
    // Read first, so that a sync in between cannot make the report claim newer data than it saw.
    const status = { sample_data: (yield* coverageLookup.coverage).sample, sources: yield* sourceStatuses }
    const replies: Array<LibraryEvidence> = []
    for (const purls of Arrays.chunksOf(subject.purls, maxPurlsPerRequest)) {
      replies.push(yield* getLibraryEvidence.run(requestFor(subject, purls), call))
      const entries = replies.flatMap(({ components }) => components.flatMap((one) => one.vulnerabilities))
      if (entries.length > maxEntriesPerReply) {
        const limit = plural(maxEntriesPerReply, "vulnerability", "vulnerabilities")
        return yield* new TooLarge({ detail: `The files have more than ${limit} in all. Use \`glacis evidence\`.` })
      }
    }
    return toEvidenceReport(subject, replies, status, toInstant(yield* Clock.currentTimeMillis))
  }),
})
