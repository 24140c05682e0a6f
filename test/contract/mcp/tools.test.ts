import { afterAll, beforeAll } from "vitest"
import accessSuite from "./access.suite.ts"
import agentsSuite from "./agents.suite.ts"
import intelSuite from "./intel.suite.ts"
import plainSuite from "./plain.suite.ts"
import standardSuite from "./standard.suite.ts"
import stdioSuite from "./stdio.suite.ts"
import tiersSuite from "./tiers.suite.ts"
import { openWorld } from "./world.ts"

/** One app for all the suites, since starting it costs more than they do. */
const world = {}

beforeAll(async () => {
  Object.assign(world, await openWorld())
})
afterAll(() => world.app.stop())

plainSuite(world)
standardSuite(world)
tiersSuite(world)
intelSuite(world)
stdioSuite(world)
agentsSuite(world)
accessSuite(world)
