import type { ScanReport } from "@glacis/domain/inventory/scan"

/** A scan as `glacis scan` writes it in JSON. */
export const toJsonReport = ({ results, unchecked, gaps, broken, summary }: ScanReport): object => ({
  results,
  unchecked: unchecked.map(({ name, file, reason }) => ({ name, file, reason })),
  gaps,
  broken,
  summary,
})

export const advisoryUrl = (id: string): string => `https://osv.dev/vulnerability/${encodeURIComponent(id)}`
