import { beforeAll } from "vitest"
import { behind, enrolledDevice, startEndpoint } from "./endpoint.ts"
import { scenarios } from "./scenarios.ts"
import { startWorld, world } from "./world.ts"

startWorld()

let endpoint
beforeAll(async () => {
  endpoint = await startEndpoint(enrolledDevice((await world.enroll()).api_key))
  return endpoint.stop
})

scenarios({
  hasStaleListingsIn: ["pnpm10", "pnpm12", "yarn4"],
  leavesAddressesTo: ["yarn1", "uv"],
  machine: (project) => behind(endpoint, project),
})
