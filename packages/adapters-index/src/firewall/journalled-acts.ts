import type { DeferredActs } from "@glacis/domain/firewall/act-journal"
import type { Unavailable } from "@glacis/domain/kernel/errors"
import type { Effect } from "effect"
import { readChecked, writeChecked } from "../files/checked-file.ts"
import { newEntryPath } from "../files/journal.ts"
import { onDisk } from "../files/on-disk.ts"

export const journalActs = (folder: string, acts: DeferredActs): Effect.Effect<void, Unavailable> =>
  onDisk(`Cannot record the verdicts in ${folder}`, () => writeChecked(newEntryPath(folder, "acts"), acts))

export const readActs = (path: string): DeferredActs => readChecked(path)
