import { gunzipSync, gzipSync } from "node:zlib"

export const processorSeconds = (work) => {
  const before = process.cpuUsage()
  const result = work()
  const { user, system } = process.cpuUsage(before)
  return { result, seconds: (user + system) / 1e6 }
}

const blanks = gzipSync(Buffer.alloc(2 ** 26, " "))

/** What unpacking those takes on the machine of docs/performance.md. */
const usualSeconds = 0.1

/** A second of that machine's. One that is slower, or slowed by its neighbours just now, gets more in proportion. */
export const aSecond = () =>
  Math.max(1, processorSeconds(() => gunzipSync(blanks, { chunkSize: 2 ** 20 })).seconds / usualSeconds)
