import type { AdvisedGap } from "@glacis/domain/policy/gaps/gaps"
import type { ReactNode } from "react"
import { Notice } from "../design/states.tsx"
import { WithCode } from "../design/text.tsx"

interface Props {
  readonly of: "package" | "release"
  readonly gaps: ReadonlyArray<AdvisedGap>
  readonly unchecked: string | null
}

export const GapNotice = ({ of, gaps, unchecked }: Props): ReactNode =>
  gaps.length > 0 && (
    <Notice tone="caution" title={`This ${of} could not be ${unchecked ? "checked" : "checked in full"}`}>
      {gaps.map(({ code, reason, remedy = "" }) => (
        <div key={code} className="breaks">
          {reason}. <WithCode>{remedy}</WithCode>
        </div>
      ))}
    </Notice>
  )
