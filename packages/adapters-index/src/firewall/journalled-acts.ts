import type { DeferredActs } from "@glacis/domain/firewall/act-journal"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { Effect } from "effect"
import { readChecked, writeChecked } from "../files/checked-file.ts"
import { newEntryPath } from "../files/journal.ts"

export const journalActs = (folder: string, acts: DeferredActs): Effect.Effect<void, Unavailable> =>
  Effect.try({
    try: () => writeChecked(newEntryPath(folder, "acts"), acts),
    catch: (cause) => new Unavailable({ detail: `Cannot record the verdicts in ${folder}`, cause }),
  })

export const readActs = (path: string): DeferredActs => readChecked(path)
