import type { Change } from "@glacis/domain/inventory/fix/changes"
import type { FixReport } from "@glacis/domain/inventory/fix/fix-report"
import type { Occurrence } from "@glacis/domain/inventory/fix/risk"
import { distinct } from "@glacis/domain/kernel/lenient"

const toFinding = ({ name, version, id, severity }: Occurrence) => ({ package: name, version, id, severity })

const toChange = ({ file, name, from, to, kind, major, clears }: Change) => ({
  file,
  package: name,
  from,
  to,
  kind,
  major,
  clears: distinct(clears.map(({ id }) => id)),
  findings: clears.map(toFinding),
})

/** What `glacis fix --json` prints. */
export const toFixJson = ({ changes, remaining, majors, brings, byHand, gaps, failure }: FixReport) => ({
  changes: changes.map(toChange),
  remaining: remaining.map((each) => ({
    file: each.file,
    ...toFinding(each),
    reason: each.reason,
    command: each.command ?? null,
  })),
  needs_major: majors.map(toChange),
  brings: brings.map(toFinding),
  by_hand: byHand,
  gaps,
  failure: failure ?? null,
})
