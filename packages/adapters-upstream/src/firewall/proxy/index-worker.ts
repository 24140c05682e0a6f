import { parentPort } from "node:worker_threads"
import { type Order, perform } from "./jobs.ts"

parentPort?.on("message", async (order: Order) => {
  const product = await perform(order)
  const bytes = (product.rendered ?? product.rows)?.bytes
  // A small buffer shares its memory with others, so it is copied and not transferred.
  const whole = bytes?.buffer instanceof ArrayBuffer && bytes.byteLength === bytes.buffer.byteLength
  parentPort?.postMessage(product, whole ? [bytes.buffer] : [])
})
