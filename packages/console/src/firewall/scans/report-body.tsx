import type { ComponentProps, ReactNode } from "react"
import { Gaps, PassedOver } from "./gaps.tsx"
import { isStopped, ScanOutcome } from "./outcome.tsx"
import { Verdicts } from "./verdicts.tsx"

type Props = ComponentProps<typeof ScanOutcome> & ComponentProps<typeof Verdicts>

/** What decided the outcome comes first. */
export const ReportBody = (scan: Props): ReactNode => (
  <>
    <ScanOutcome {...scan} />
    {!isStopped(scan) && <Gaps {...scan} />}
    <Verdicts {...scan} />
    {isStopped(scan) && <Gaps {...scan} />}
    <PassedOver {...scan} />
  </>
)
