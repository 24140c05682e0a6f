// `glacis/embed`. What is exported here stays exported: add with care.

import { planFolder } from "@glacis/adapters-upstream/sync/folder"
import type { InputSchema, OutputSchema, UseCase } from "@glacis/domain/access/use-case"
import type { Inventory } from "@glacis/domain/firewall/inventory"
import { runSync } from "@glacis/domain/sync/run-sync"
import { Sources } from "@glacis/domain/sync/source"
import { deriveDue } from "@glacis/domain/sync/sync-on-schedule"
import { SyncStore } from "@glacis/domain/sync/sync-store"
import { Effect, Layer, Option, Predicate } from "effect"
import { judgeInventory } from "../firewall/judge-inventory.ts"
import { type App, appLayer } from "../wiring/app.ts"
import type { Environment } from "../wiring/environment.ts"
import { type Operator, operatorBackend } from "../wiring/operator-backend.ts"
import { readSettings } from "../wiring/settings.ts"
import { version } from "../wiring/version.ts"

export { syncOnSchedule } from "@glacis/domain/sync/sync-on-schedule"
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
  const { work } = yield* planFolder(folder, sources, sources, version)
  const reports = yield* Effect.forEach(work, ([source, job]) => runSync(source, job))
  yield* (yield* SyncStore).maintain
  return [...reports.filter(Predicate.isNotUndefined), ...(yield* deriveDue)]
})
