import type { Check } from "./doctor-check.ts"
import { describeStaleness, type SourceStatus } from "./status.ts"

const remedy = "Run `glacis sync`."

const faultsOf = (source: SourceStatus): ReadonlyArray<Check> => {
  const { name: check, freshness, essential, last_error } = source
  const cause = last_error === null ? "" : ` The last sync failed: ${last_error}.`
  if (freshness === "stale") {
    return [
      {
        check,
        state: essential ? "failed" : "warning",
        detail: `stale: ${describeStaleness(source)}.${cause} ${remedy}`,
      },
    ]
  }
  if (freshness === "missing" && (check === "kev" || (essential && last_error !== null))) {
    return [{ check, state: "failed", detail: `not synced yet.${cause} ${remedy}` }]
  }
  return last_error === null ? [] : [{ check, state: "warning", detail: last_error }]
}

/**
 * Fails when verdicts would have gaps for want of data. An ecosystem that nothing has tried to load may be one that is
 * not used here, so it only warns while another is loaded.
 */
export const checkData = (sources: ReadonlyArray<SourceStatus>): ReadonlyArray<Check> => {
  const advisories = sources.filter(({ name, essential }) => essential && name !== "kev")
  const missing = advisories.filter(({ freshness }) => freshness === "missing").map(({ name }) => name)
  const faults = sources.flatMap(faultsOf)
  if (missing.length === advisories.length) {
    return [{ check: "advisories", state: "failed", detail: `none are synced yet. ${remedy}` }, ...faults]
  }
  const unchecked = `not synced yet, so their packages are unchecked: ${missing.join(", ")}`
  return missing.length === 0 ? faults : [{ check: "advisories", state: "warning", detail: unchecked }, ...faults]
}
