import { Effect } from "effect"
import type { MalwareStanding } from "../../intel/malware/malware-verdict.ts"
import type { Flags } from "../../kernel/access/flags.ts"
import { reaches } from "../../kernel/shaping/tier.ts"
import { OpinionStore } from "../../research/opinions.ts"
import { confidenceClass } from "./classes.ts"
import type { Advisory } from "./envelope.ts"
import type { PackageSubject, Viewer } from "./subject.ts"

/** The freshest scan raised a suspicion, and no admin has ruled on it since. */
const isUnderReview = ({ scan, decision }: MalwareStanding): boolean =>
  scan?.result.verdict === "SUSPECT" && (decision === undefined || decision.decidedAt < scan.scannedAt)

/** The opinions that the caller's own organisation paid for, on a release whose verdict the caller sees. */
export const advisoryOn = Effect.fnUntraced(function* (
  subject: Pick<PackageSubject, "orgId" | "standing"> | undefined,
  viewer: Viewer,
  flags: Flags,
) {
  const { caller, seesSuspects } = viewer
  if (!flags.has("enable_mpi_reasoning_enterprise") || !reaches(caller.audience, "enterprise")) return null
  if (subject?.orgId === undefined || subject.standing?.scan === undefined) return null
  if (isUnderReview(subject.standing) && !seesSuspects && caller.audience !== "internal") return null
  const opinionStore = yield* OpinionStore
  const opinions = yield* opinionStore.find(subject.orgId, subject.standing.scan)
  if (opinions === undefined) return null
  const { analyst, judge } = opinions
  return {
    analyst: {
      verdict: analyst.verdict,
      confidence_class: confidenceClass(analyst.confidence),
      reasoning: analyst.reasoning,
    },
    judge: { verdict: judge.verdict, reasoning: judge.reasoning },
    reproducible: false,
  } satisfies typeof Advisory.Type
})
