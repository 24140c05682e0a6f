import type { CveListStore } from "@glacis/domain/intel/cve/cve-list-store"
import type { CveStore } from "@glacis/domain/intel/cve/cve-store"
import type { ActivityStore, ExploitationStore } from "@glacis/domain/intel/exploitation/exploitation-store"
import type { LifecycleStore } from "@glacis/domain/intel/lifecycle/lifecycle-store"
import type { VendorAdvisoryStore } from "@glacis/domain/intel/vendor-advisories/vendor-advisory"
import type { WeaknessStore } from "@glacis/domain/intel/weakness/weakness-store"
import type { Unavailable } from "@glacis/domain/kernel/errors"
import type { AdvisoryStore } from "@glacis/domain/packages/advisories/advisory-store"
import { FeedFailed, type SourceInfo, type SyncError, type SyncRun } from "@glacis/domain/sync/source"
import { Effect } from "effect"
import type { Web } from "../web/web.ts"
import { type DownloadOptions, download, missingFile } from "./download.ts"

export type FeedServices =
  | Web
  | AdvisoryStore
  | CveStore
  | WeaknessStore
  | VendorAdvisoryStore
  | LifecycleStore
  | CveListStore
  | ExploitationStore
  | ActivityStore

export type FeedWork = Effect.Effect<void, SyncError, FeedServices>

export interface Upstream {
  /** The default URL, or the operator's mirror. */
  readonly url: string
  readonly isMirror: boolean
  /** A further setting of this feed: `API_URL` is read from `GLACIS_FEED_NVD_API_URL`. */
  readonly setting: (suffix: string) => string | undefined
}

export interface Feed extends SourceInfo {
  /** For feeds that share their `GLACIS_FEED_<NAME>_*` settings. The others go by their own name. */
  readonly settingsName?: string
  readonly defaultUrl: string
  /** Fetches what changed since the run's cursor. */
  readonly pull: (run: SyncRun, upstream: Upstream) => FeedWork
  /** For a feed with several addresses: the part of a pull that goes to each, by its setting's suffix, such as `API_URL`. */
  readonly routes?: (run: SyncRun, upstream: Upstream) => Readonly<Record<string, FeedWork | undefined>>
  /** Judges by the path below the feed's folder. */
  readonly recognises: (path: string) => boolean
  readonly load: (run: SyncRun, file: string, path: string) => FeedWork
  readonly count: Effect.Effect<number, Unavailable, FeedServices>
}

/** A feed's second address, which an operator's mirror turns off unless a setting names one for it too. */
export const secondUrl = ({ isMirror, setting }: Upstream, suffix: string, usual: string): string | undefined =>
  setting(suffix) ?? (isMirror ? undefined : usual)

/** Takes another way to the same data when the first fails. If both fail, the error has both causes. */
export const orInstead = (first: FeedWork, second: FeedWork): FeedWork =>
  Effect.catchTag(first, "FeedFailed", ({ detail }) =>
    second.pipe(
      Effect.catchTag("FeedFailed", (also) => new FeedFailed({ detail: `${detail}; then ${also.detail}` })),
      Effect.andThen(Effect.logWarning(`Took a feed's second source: ${detail}`)),
    ),
  )

/** A mirror may be given as a base with or without its last slash. */
export const below = (base: string, path: string): string => `${base.replace(/\/+$/, "")}/${path}`

/** A mirror of a one-file feed may name the file, or the folder that holds it under its usual name. */
export const fileUrl = (url: string, usualName: string): string =>
  /\.\w+$/.test(new URL(url).pathname) ? url : below(url, usualName)

export const etagKeyOf = (url: string): string => `etag:${new URL(url).pathname}`

/** Loads the file at a URL, unless it is the one that was loaded last. */
export const pullFile = Effect.fnUntraced(function* (
  run: SyncRun,
  url: string,
  load: (file: string) => FeedWork,
  options?: DownloadOptions,
) {
  const cursorKey = etagKeyOf(url)
  const got = yield* download(url, {
    ...options,
    etag: run.cursor.get(cursorKey),
    onProgress: (fraction) => run.progress("downloading", fraction),
  })
  if (got.outcome === "missing") return yield* missingFile(url)
  if (got.outcome !== "downloaded") return run.complete()
  yield* load(got.file)
  yield* run.setCursor(cursorKey, got.etag)
}, Effect.scoped)
