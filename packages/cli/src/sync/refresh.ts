import { feedsBehind } from "@glacis/adapters-upstream/sync/verdict-feeds"
import type { PackageRef } from "@glacis/domain/packages/ecosystem"
import type { SyncReport } from "@glacis/domain/sync/run-sync"
import { syncDue } from "@glacis/domain/sync/schedule"
import { Sources } from "@glacis/domain/sync/source"
import { Effect } from "effect"
import { notify } from "../terminal/output.ts"
import { inTerminal } from "./in-terminal.ts"

/** Fetches what a verdict on these packages needs, if it is due. A failure is a warning: older data may still serve. */
export const refreshFor = Effect.fnUntraced(function* (packages: ReadonlyArray<Pick<PackageRef, "ecosystem">>) {
  const allSources = yield* Sources
  const needed = new Set(feedsBehind(packages).map(({ name }) => name))
  const sources = allSources.filter(({ name }) => needed.has(name))
  const warn = ({ source, error }: SyncReport) =>
    error === null ? Effect.void : notify(`warning: could not refresh ${source}: ${error}`)
  yield* syncDue(sources, inTerminal(warn))
})
