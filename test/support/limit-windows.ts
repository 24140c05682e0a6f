import { setTimeout } from "node:timers/promises"
import { beforeEach } from "vitest"

const quarterHour = 900_000
const margin = 8000

// Sign-in throttles, hourly rates and daily quotas start anew on a quarter of an hour. A test that counts up to one
// of them must not run across that moment.
beforeEach(async () => {
  const left = quarterHour - (Date.now() % quarterHour)
  if (left < margin) await setTimeout(left)
})
