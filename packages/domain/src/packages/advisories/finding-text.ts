import { sampleLabel } from "../../kernel/text.ts"
import type { Finding } from "./finding.ts"
import { isCveId } from "./finding.ts"

/** Its CVEs, or else the id of its leading advisory. */
export const publicIdsOf = ({ id, aliases }: Finding): readonly [string, ...ReadonlyArray<string>] => {
  const [first = id, ...others] = [id, ...aliases].filter(isCveId)
  return [first, ...others]
}

/** Replaces a malware report's summary, which may quote the attacker's addresses. No public reply may hold those. */
export const publicSummaryOf = ({ malware, undetermined, summary }: Finding): string => {
  if (!malware) return summary
  const subject = undetermined ? "Some releases of this package are" : "This release is"
  return `${summary.startsWith(sampleLabel) ? sampleLabel : ""}${subject} reported as malware`
}
