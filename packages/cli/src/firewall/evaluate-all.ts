import type { Inventory } from "@glacis/domain/firewall/inventory"
import { Effect } from "effect"
import { clearProgress, progressOf } from "../terminal/progress.ts"
import type { Backend } from "../wiring/port.ts"
import { judgeInventory, type Purpose } from "./judge-inventory.ts"

/** Judges an inventory, with a progress bar while the registries are asked. */
export const evaluateAll = (backend: Backend, inventory: Inventory, failOpen = false, purpose: Purpose = "enforce") => {
  const show = progressOf("Asking the registries")
  const onProgress = (done: number, total: number): void => show(`${done} of ${total}`, done / total)
  return judgeInventory(backend, inventory, { environment: process.env, failOpen, purpose, onProgress }).pipe(
    Effect.ensuring(Effect.sync(clearProgress)),
  )
}
