import { statSync } from "node:fs"
import { join } from "node:path"
import { type Source, Sources, type SyncRun } from "@glacis/domain/sync/source"
import { Context, Effect, Layer } from "effect"
import { Web } from "../web/web.ts"
import type { Feed, FeedServices } from "./feed.ts"
import { accessTo } from "./feed-access.ts"
import { feeds } from "./feeds.ts"
import { digestOf, unreadable } from "./files.ts"
import { probesOf } from "./probe.ts"

/** Smaller files are quicker to read again than to remember. */
const rememberFromBytes = 128 * 1024

/** Skips a file whose content was loaded to its end before, which also lets a killed import resume. */
const loadOnce = Effect.fnUntraced(function* (feed: Feed, run: SyncRun, file: string, path: string) {
  const { size } = yield* Effect.try({ try: () => statSync(file), catch: unreadable(file) })
  if (size < rememberFromBytes) return yield* feed.load(run, file, path)
  const digest = yield* digestOf(file, { isGzipped: false })
  const [knownDigest, completed, date] = run.cursor.get(`loaded:${path}`)?.split(" ") ?? []
  if (knownDigest === digest) return completed === undefined ? undefined : run.complete(date)
  let outcome: ReadonlyArray<string> = []
  const complete: SyncRun["complete"] = (dataDate) => {
    outcome = dataDate === undefined ? ["complete"] : ["complete", dataDate]
    run.complete(dataDate)
  }
  yield* feed.load({ ...run, complete }, file, path)
  yield* run.setCursor(`loaded:${path}`, [digest, ...outcome].join(" "))
})

/** `settings` holds the `GLACIS_FEED_*` variables. */
export const sourcesLayer = (settings: ReadonlyMap<string, string>): Layer.Layer<Sources, never, FeedServices> =>
  Layer.effect(
    Sources,
    Effect.gen(function* () {
      const { mayContact } = yield* Web
      const services = yield* Effect.context<FeedServices>()
      // The caller's ports win, so that a store that a host has put in place of ours is the one that is filled.
      const withPorts = <A, E>(work: Effect.Effect<A, E, FeedServices>): Effect.Effect<A, E> =>
        Effect.contextWith((own: Context.Context<never>) => Effect.provideContext(work, Context.merge(services, own)))
      return feeds.map((feed): Source => {
        const { prefix, upstream, turnedOff, barred } = accessTo(feed, settings, mayContact)
        return {
          ...feed,
          turnedOff,
          barred,
          pull: (run) => withPorts(feed.pull(run, upstream)),
          probes: probesOf(feed, upstream, prefix, services),
          load: (run, folder, path) => withPorts(loadOnce(feed, run, join(folder, path), path)),
          count: withPorts(feed.count),
        }
      })
    }),
  )
