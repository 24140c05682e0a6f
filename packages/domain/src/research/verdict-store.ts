import { Context, type Effect } from "effect"
import type { Unavailable } from "../errors.ts"
import type { Ecosystem, PackageKey } from "../packages/ecosystem.ts"
import type { Page, PageRequest } from "../paging.ts"
import type { Conclusion } from "./scan-result.ts"

export interface Release extends PackageKey {
  readonly version: string
}

/** What an admin of the tenant made of a private package's suspect scan. */
export interface ScanReview {
  readonly verdict: "MALICIOUS" | "CLEAN"
  readonly reason: string
  readonly decidedAt: string
}

export interface StoredScan extends Release, Conclusion {
  readonly scanId: string
  /** The tenant that alone may see the scan of a private package. */
  readonly orgId: string | null
  readonly scannedAt: string
  readonly review?: ScanReview | null
}

/** A global admin's word on a release. */
export interface MalwareDecision extends Release, ScanReview {
  /** The feeds' malware reports on the release at that time. One that comes later overrules a CLEAN. */
  readonly knownReports: ReadonlyArray<string>
}

/** What this instance itself has found out about a package's releases. */
export interface OwnVerdicts {
  readonly scans: ReadonlyArray<StoredScan>
  readonly decisions: ReadonlyArray<MalwareDecision>
}

export class VerdictStore extends Context.Service<
  VerdictStore,
  {
    /** One lookup for the whole batch, in its order. The scans are every tenant's: `malwareOf` picks among them. */
    find(
      keys: ReadonlyArray<{ readonly ecosystem: Ecosystem | undefined; readonly name: string }>,
    ): Effect.Effect<ReadonlyArray<OwnVerdicts | undefined>, Unavailable>
    /** Replaces an earlier scan of the release. A review that cleared it stays only if the signals are the same. */
    saveScan(scan: StoredScan): Effect.Effect<void, Unavailable>
    saveDecision(decision: MalwareDecision): Effect.Effect<void, Unavailable>
    /** Newest first. */
    decisions(page: PageRequest): Effect.Effect<Page<MalwareDecision>, Unavailable>
    /** Gives false when there was none. */
    removeDecision(release: Release): Effect.Effect<boolean, Unavailable>
    /** The SUSPECT scans of public packages that nobody has decided on, newest first. */
    suspects(page: PageRequest): Effect.Effect<Page<StoredScan>, Unavailable>
    /** A tenant's scans of private packages that are SUSPECT or were reviewed. Those that wait come first. */
    privateSuspects(orgId: string, page: PageRequest): Effect.Effect<Page<StoredScan>, Unavailable>
    /** Sets or withdraws the review of one of those. Gives undefined when it is not among them. */
    saveReview(
      orgId: string,
      scanId: string,
      review: ScanReview | null,
    ): Effect.Effect<StoredScan | undefined, Unavailable>
    /** The URLs, addresses and domains that the feeds' malware reports name. */
    readonly knownIndicators: Effect.Effect<ReadonlySet<string>, Unavailable>
  }
>()("glacis/research/VerdictStore") {}
