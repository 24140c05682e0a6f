// `glacis/embed`. What is exported here stays exported: add with care.

import { planFolder } from "@glacis/adapters-upstream/sync/folder"
import type { Inventory } from "@glacis/domain/inventory/inventory"
import type { InputSchema, OutputSchema, UseCase } from "@glacis/domain/kernel/access/use-case"
import type { Environment } from "@glacis/domain/kernel/environment"
import { deriveDue } from "@glacis/domain/surfaces/sync/sync-on-schedule"
import { runSync } from "@glacis/domain/sync/run-sync"
import { Sources } from "@glacis/domain/sync/source"
import { SyncStore } from "@glacis/domain/sync/sync-store"
import { Effect, Layer, Option, Predicate } from "effect"
import { type Operator, operatorBackend } from "../backend/operator-backend.ts"
import { judgeInventory } from "../inventory/judge-inventory.ts"
import { readSettings } from "../settings/settings.ts"
import { version } from "../version.ts"
import { type App, appLayer } from "../wiring/app.ts"

export { syncOnSchedule } from "@glacis/domain/surfaces/sync/sync-on-schedule"
export type { App as GlacisPorts }

/** Every port, over the database that these settings name. They are the variables that the command reads. */
export const glacisLayer = (settings: Environment) =>
  Layer.unwrap(Effect.map(readSettings(settings, { dataDir: Option.none(), preset: Option.none() }), appLayer))

/** Calls a use case through the gate, as the operator of an organisation. */
export const call = <Input extends InputSchema, Output extends OutputSchema>(
  useCase: UseCase<Input, Output, App>,
  input: Input["Encoded"] & object,
  operator: Operator = {},
) => Effect.flatMap(operatorBackend(operator), (backend) => backend.call(useCase, input))

/** Judges an inventory of any size, as `glacis scan` does. */
export const scan = Effect.fnUntraced(function* (inventory: Inventory, operator: Operator = {}) {
  return (yield* judgeInventory(yield* operatorBackend(operator), inventory, { environment: process.env })).report
})

/** As `glacis sync --from`. A source that another process is syncing has no report. */
export const syncFrom = Effect.fnUntraced(function* (folder: string) {
  const sources = yield* Sources
  const syncStore = yield* SyncStore
  const { work } = yield* planFolder(folder, sources, sources, version)
  const reports = yield* Effect.forEach(work, ([source, job]) => runSync(source, job))
  yield* syncStore.maintain
  return [...reports.filter(Predicate.isNotUndefined), ...(yield* deriveDue)]
})
