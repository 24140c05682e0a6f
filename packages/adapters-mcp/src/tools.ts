import { evidenceTools } from "./evidence/tools.ts"
import { firewallTools } from "./firewall/tools.ts"
import { cveTools } from "./intel/cve/tools.ts"
import { lifecycleTools } from "./intel/lifecycle/tools.ts"
import { scoringTools } from "./intel/scoring/tools.ts"
import { researchTools } from "./research/tools.ts"
import { intelTools } from "./surfaces/unified/tools.ts"
import type { Tool } from "./table/tool.ts"

const table = [
  ...cveTools,
  ...scoringTools,
  ...lifecycleTools,
  ...intelTools,
  ...researchTools,
  ...firewallTools,
  ...evidenceTools,
]

type ServicesOf<Member> = Member extends Tool<infer R> ? R : never

/** The ports that the tools' use cases need. */
export type ToolServices = ServicesOf<(typeof table)[number]>

export const tools: ReadonlyArray<Tool<ToolServices>> = table
