import type { ComponentProps, ReactNode } from "react"
import { Gaps, harmlessOf, PassedOver } from "./gaps.tsx"
import { isStopped, ScanOutcome } from "./outcome.tsx"
import { ToDo } from "./to-do.tsx"
import { Verdicts } from "./verdicts.tsx"

type Props = ComponentProps<typeof ScanOutcome> & ComponentProps<typeof ToDo> & ComponentProps<typeof Verdicts>

/** What decided the outcome comes first. */
export const ReportBody = (scan: Props): ReactNode => (
  <>
    <ScanOutcome {...scan} summary={{ ...scan.summary, unchecked: scan.unchecked.length - harmlessOf(scan).length }} />
    {!isStopped(scan) && <Gaps {...scan} />}
    <ToDo {...scan} />
    <Verdicts {...scan} />
    {isStopped(scan) && <Gaps {...scan} />}
    <PassedOver {...scan} />
  </>
)
