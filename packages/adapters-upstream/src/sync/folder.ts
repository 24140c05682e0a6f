import { readdir, stat } from "node:fs/promises"
import { basename, join } from "node:path"
import { compareText } from "@glacis/domain/kernel/text"
import { FeedFailed, type Source, type SyncError, type SyncRun } from "@glacis/domain/sync/source"
import { Effect } from "effect"
import { planSnapshots } from "../surfaces/export/snapshot-folder.ts"
import type { FeedServices } from "./feed.ts"
import { unlessLoaded } from "./unless-loaded.ts"

export interface FolderPlan {
  /** For each source that has files there. */
  readonly work: ReadonlyMap<Source, (run: SyncRun) => Effect.Effect<void, SyncError>>
  /** Paths that no source recognises, and datasets that an export does not have. */
  readonly skipped: ReadonlyArray<string>
}

const listFiles = async (directory: string): Promise<ReadonlyArray<string>> => {
  const files: Array<string> = []
  for (const name of await readdir(directory)) {
    const below = (await stat(join(directory, name))).isDirectory() ? await listFiles(join(directory, name)) : [""]
    for (const path of below) files.push(path === "" ? name : `${name}/${path}`)
  }
  return files
}

/** One bad file does not keep the others out, but the run has failed. */
const loadAll = Effect.fnUntraced(function* (
  source: Source,
  run: SyncRun,
  folder: string,
  paths: ReadonlyArray<string>,
) {
  const failures: Array<string> = []
  // Names carry dates, so this order mostly loads the newest snapshot first and spares the older ones.
  for (const path of paths.toSorted(
    (a, b) => compareText(basename(b, ".gz"), basename(a, ".gz")) || a.length - b.length,
  )) {
    const progress: SyncRun["progress"] = (_step, fraction) => run.progress(path, fraction)
    yield* source
      .load({ ...run, progress }, folder, path)
      .pipe(Effect.catchTag("FeedFailed", ({ detail }) => Effect.sync(() => failures.push(detail))))
  }
  if (failures.length > 0) return yield* new FeedFailed({ detail: failures.join("; ") })
})

/** Sorts a folder's feed files and export snapshots to the chosen sources. Those of the others are left alone. */
export const planFolder = Effect.fnUntraced(function* (
  directory: string,
  chosen: ReadonlyArray<Source>,
  all: ReadonlyArray<Source>,
  release: string,
): Effect.fn.Return<FolderPlan, FeedFailed, FeedServices> {
  const files = yield* Effect.tryPromise({
    try: () => listFiles(directory),
    catch: (error) =>
      new FeedFailed({ detail: `Cannot read ${directory}: ${error instanceof Error ? error.message : error}` }),
  })
  const names = chosen.map(({ name }) => name)
  const { jobs, others, absent } = yield* planSnapshots(directory, files, names)
  const located = others.map((file) => {
    const [folder = "", ...rest] = file.split("/")
    return { file, folder, path: rest.join("/") }
  })
  const takes = (source: Source, { folder, path }: (typeof located)[number]): boolean =>
    folder.toLowerCase() === source.folder && source.recognises(path)

  const work = new Map<Source, (run: SyncRun) => Effect.Effect<void, SyncError>>()
  for (const source of chosen) {
    const own = located.filter((file) => takes(source, file))
    const paths = own.map(({ path }) => path)
    const folder = join(directory, own[0]?.folder ?? "")
    const loadFiles = (run: SyncRun) =>
      unlessLoaded(run, { folder, paths, release }, (it) => loadAll(source, it, folder, paths))
    const loadSnapshot = jobs.get(source.name)
    if (loadSnapshot !== undefined) {
      // Files beside a snapshot add to it, and do not make it any fresher.
      work.set(source, (run) => Effect.andThen(loadSnapshot(run), loadFiles({ ...run, complete: () => undefined })))
    } else if (paths.length > 0) work.set(source, loadFiles)
  }
  const inScope = ({ folder }: (typeof located)[number]): boolean =>
    chosen.length === all.length || chosen.some((source) => source.folder === folder.toLowerCase())
  const skipped = located.filter((file) => inScope(file) && !all.some((source) => takes(source, file)))
  const lacking = absent.map((dataset) => `${dataset}: the export does not have it`)
  return { work, skipped: [...lacking, ...skipped.map(({ file }) => file).sort(compareText)] }
})

/** A mistyped or empty folder must not pass for a sync. */
export const requireWork = (directory: string, { work }: FolderPlan): Effect.Effect<FolderPlan["work"], FeedFailed> => {
  const detail = `${directory} holds no feed files. It needs a folder for each source, as in osv/npm/all.zip, or an export.`
  return work.size > 0 ? Effect.succeed(work) : Effect.fail(new FeedFailed({ detail }))
}
