import { Effect, Schema } from "effect"
import { viewScopeOf } from "../../identity/view-scope.ts"
import { memberOf } from "../../kernel/access/caller.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { NotFound } from "../../kernel/errors.ts"
import { PageOf, pageFields } from "../../kernel/paging.ts"
import { Uuid } from "../../kernel/text.ts"
import { maskTargets } from "../../notifications/mask-targets.ts"
import { ScanStore } from "./ports.ts"
import { addressOf, scanFlags } from "./scan-files.ts"
import { ScanHeading, ScanView } from "./scan-view.ts"

export const getScanReport = useCase({
  name: "getScanReport",
  summary: "Show the stored report of a scan",
  policy: { flags: scanFlags, accepts: ["session", "webhook", "firewall"] },
  input: Schema.Struct({ scan_id: Uuid }),
  output: ScanView,
  run: Effect.fnUntraced(function* ({ scan_id }, { caller }) {
    const scanStore = yield* ScanStore
    const scan = yield* scanStore.find((yield* memberOf(caller)).orgId, scan_id)
    if (scan === undefined) return yield* new NotFound({ detail: "Scan report not found" })
    return {
      ...scan,
      blocked_packages: scan.blocked_packages.map(maskTargets),
      warnings: scan.warnings.map(maskTargets),
      ...(yield* addressOf(scan_id.toLowerCase())),
    }
  }),
})

export const listScanReports = useCase({
  name: "listScanReports",
  summary: "List stored scan reports: a member's own, or all of an admin's tenant",
  policy: { flags: scanFlags, accepts: ["session"] },
  input: Schema.Struct(pageFields()),
  output: PageOf(ScanHeading),
  run: Effect.fnUntraced(function* (page, { caller }) {
    const scanStore = yield* ScanStore
    const { orgId, userId, wholeTenant } = viewScopeOf(yield* memberOf(caller))
    return yield* scanStore.list(orgId, wholeTenant ? undefined : userId, page)
  }),
})
