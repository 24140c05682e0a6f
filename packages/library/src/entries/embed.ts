// `glacis/embed`. What is exported here stays exported: add with care.

import { planFolder, requireWork } from "@glacis/adapters-upstream/sync/folder"
import type { Inventory } from "@glacis/domain/inventory/inventory"
import type { InputSchema, OutputSchema, UseCase } from "@glacis/domain/kernel/access/use-case"
import type { Environment } from "@glacis/domain/kernel/environment"
import { syncNow } from "@glacis/domain/surfaces/sync/sync-now"
import { Sources } from "@glacis/domain/sync/source"
import { Effect } from "effect"
import { type Operator, operatorBackend } from "../backend/operator-backend.ts"
import { judgeInventory } from "../inventory/judge-inventory.ts"
import { GivenEnvironment } from "../settings/given-environment.ts"
import { version } from "../version.ts"
import type { App } from "../wiring/app.ts"
import { hostLayer } from "../wiring/host.ts"

export { syncOnSchedule } from "@glacis/domain/surfaces/sync/sync-on-schedule"

/** Every port that a use case may ask for. `glacisLayer` provides them all. */
export type GlacisPorts = App

/** Every port, over the database that these settings name. They are the variables that the command reads. */
export const glacisLayer = (settings: Environment) => hostLayer(settings)

/** Calls a use case through the gate, as the operator of an organisation. */
export const call = <Input extends InputSchema, Output extends OutputSchema>(
  useCase: UseCase<Input, Output, App>,
  input: Input["Encoded"] & object,
  operator: Operator = {},
) => Effect.flatMap(operatorBackend(operator), (backend) => backend.call(useCase, input))

/** Judges an inventory of any size, as `glacis scan` does. */
export const scan = Effect.fnUntraced(function* (inventory: Inventory, operator: Operator = {}) {
  const environment = yield* GivenEnvironment
  const backend = yield* operatorBackend(operator)
  return (yield* judgeInventory(backend, inventory, { environment })).report
})

/** As `glacis sync --from`. It fails on a folder without feeds, and waits for a source that another process has. */
export const syncFrom = Effect.fnUntraced(function* (folder: string) {
  const sources = yield* Sources
  const plan = yield* planFolder(folder, sources, sources, version)
  return yield* syncNow(yield* requireWork(folder, plan))
})
