import { parentPort } from "node:worker_threads"
import { type Order, perform } from "./jobs.ts"

const answer = async (order: Order): Promise<void> => {
  const product = await perform(order)
  const bytes = (product.rendered ?? product.rows)?.bytes
  // Small buffers are slices of a pool, which must stay here.
  const whole = bytes?.buffer instanceof ArrayBuffer && bytes.byteLength === bytes.buffer.byteLength
  parentPort?.postMessage(product, whole ? [bytes.buffer] : [])
}

// One at a time, so that answers keep their order and only one document is open.
let last = Promise.resolve()
parentPort?.on("message", (order: Order) => {
  last = last.then(() => answer(order))
})
