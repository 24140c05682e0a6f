import { Effect, Schema } from "effect"
import { withOwnSources } from "../../inventory/own-sources.ts"
import { requestsOf, toScanReport } from "../../inventory/scan.ts"
import { memberOf } from "../../kernel/access/caller.ts"
import type { Call } from "../../kernel/access/use-case.ts"
import { PublicUrl } from "../../kernel/public-url.ts"
import { FilledText, Optional } from "../../kernel/text.ts"
import { maskTargets } from "../../notifications/mask-targets.ts"
import { Registries } from "../../packages/registry/registry.ts"
import { awaitFacts, pendingAmong } from "../await-facts.ts"
import { enforce } from "../enforce.ts"
import { chargeCall } from "../seats/quota.ts"
import { LockfileReader, ScanStore, type Upload } from "./ports.ts"
import { type Allowances, type ScanOrigin, toStoredScan } from "./scan-view.ts"

export const maxUploadBytes = 32 * 2 ** 20
const maxFiles = 500

/** How long a scan waits for registry facts. Facts that arrive later are stored for the next scan. */
const longestWait = "2 minutes"

export const scanFlags = ["enable_supply_chain_firewall", "enable_firewall_rules_engine"] as const

const Content = Schema.String.check(Schema.isMaxLength(maxUploadBytes))

// `base64` and GitHub's API both wrap their lines.
const isBase64 = (text: string): boolean => !/[^\w+/=\s-]|=\s*[^=\s]/.test(text)

const Lockfile = Schema.Struct({
  path: FilledText(1024),
  content: Optional(Content),
  content_base64: Optional(Content.check(Schema.makeFilter((text: string) => isBase64(text) || "Expected base64"))),
}).check(
  Schema.makeFilter(
    ({ content, content_base64 }) =>
      (typeof content === "string") !== (typeof content_base64 === "string") ||
      "Expected either content or content_base64",
  ),
)

export const Lockfiles = Schema.Array(Lockfile).check(Schema.isBetweenLength(1, maxFiles))

export const toUpload = ({ path, content, content_base64 }: typeof Lockfile.Type): Upload =>
  typeof content === "string"
    ? { path, content, encoding: "utf8" }
    : { path, content: content_base64 ?? "", encoding: "base64" }

export const readInventory = Effect.fnUntraced(function* (uploads: ReadonlyArray<Upload>) {
  const lockfileReader = yield* LockfileReader
  const registries = yield* Registries
  return yield* withOwnSources(yield* lockfileReader.read(uploads), registries.wellKnownNames)
})

export const addressOf = Effect.fnUntraced(function* (scanId: string) {
  return { scan_id: scanId, report_url: `${yield* PublicUrl}/reports/${scanId}` }
})

/** Reads uploaded files, enforces the caller's policy on their packages, and stores the report. */
export const scanFiles = Effect.fnUntraced(function* (
  lockfiles: typeof Lockfiles.Type,
  origin: ScanOrigin,
  call: Call,
  allowed: Allowances = { allowStale: false, allowUnchecked: false },
) {
  const registries = yield* Registries
  const scanStore = yield* ScanStore
  const member = yield* memberOf(call.caller)
  const inventory = yield* readInventory(lockfiles.map(toUpload))
  yield* chargeCall(call)
  const waiting = awaitFacts(requestsOf(inventory), pendingAmong, registries.deadlineMillis)
  yield* Effect.timeoutOption(waiting, longestWait)
  // The audit rows are written at once, because the report and its callback must not exist before them.
  const evaluation = yield* enforce(requestsOf(inventory), { ...call, beforeSending: undefined }, origin)
  // Everyone in the tenant can open the report, and a callback takes it outside.
  const report = toScanReport(inventory, [{ ...evaluation, results: evaluation.results.map(maskTargets) }])
  const scan = toStoredScan(report, origin, evaluation.evaluated_at, allowed)
  const scanId = yield* scanStore.save(member, scan)
  return { stored: { ...scan, ...(yield* addressOf(scanId)) }, report, texts: inventory.texts }
})
