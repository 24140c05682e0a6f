import type { Inventory } from "@glacis/domain/inventory/inventory"
import type { Backend } from "@glacis/library/backend/backend"
import { judgeInventory, type Purpose } from "@glacis/library/inventory/judge-inventory"
import { Effect } from "effect"
import { clearProgress, progressOf } from "../terminal/progress.ts"

/** Judges an inventory, with a progress bar while the registries are asked. */
export const evaluateAll = (backend: Backend, inventory: Inventory, failOpen = false, purpose: Purpose = "enforce") => {
  const show = progressOf("Asking the registries")
  const onProgress = (done: number, total: number): void => show(`${done} of ${total}`, done / total)
  return judgeInventory(backend, inventory, { environment: process.env, failOpen, purpose, onProgress }).pipe(
    Effect.ensuring(Effect.sync(clearProgress)),
  )
}
