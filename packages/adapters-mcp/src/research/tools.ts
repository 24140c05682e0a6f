import { toolCallerKinds } from "@glacis/domain/identity/credentials/tool-callers"
import type { Job } from "@glacis/domain/research/job"
import { getResearch, startResearch } from "@glacis/domain/research/jobs"
import { type Markdown, md, paragraphs } from "../table/markdown.ts"
import { outline } from "../table/outline.ts"
import { tool } from "../table/tool.ts"

const jobText = ({ job_id, kind, target, job_state, result, error }: Job): Markdown =>
  paragraphs(
    md`Job ${job_id} (${kind} of ${target}) is **${job_state}**.`,
    ["QUEUED", "RUNNING"].includes(job_state)
      ? md`Call intel_research_status with this job_id in a few seconds.`
      : result === null && md`It gave no result, so nothing follows about its target.`,
    error && md`Error: ${error}`,
    result && outline(result),
  )

const asIntelTool = {
  access: { accepts: toolCallerKinds },
  flag: "enable_intel_query_surface",
  needsTenant: true,
  text: jobText,
} as const

export const researchTools = [
  tool("intel_research_start", startResearch, {
    description:
      "Queue a malware scan of a package release, an analysis of a CVE, or a refresh of a package's history. " +
      "It counts against the organisation's daily quota, and needs a pro or enterprise subscription.",
    hints: {
      kind: "What to do",
      target:
        "A package URL with a version for a scan, a CVE id for an analysis, a package URL without one for a refresh",
    },
    writes: true,
    ...asIntelTool,
  }),
  tool("intel_research_status", getResearch, {
    description: "Show the state of a research job, and its result once it has one.",
    hints: { job_id: "As intel_research_start gave it" },
    ...asIntelTool,
  }),
]
