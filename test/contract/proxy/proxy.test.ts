import { beforeAll, describe } from "vitest"
import { accessSuite } from "./access.suite.ts"
import { auditSuite } from "./audit.suite.ts"
import { feedGapsSuite } from "./feed-gaps.suite.ts"
import { listingSuite } from "./listing.suite.ts"
import { npmSuite } from "./npm.suite.ts"
import { pypiSuite } from "./pypi.suite.ts"
import { undatedSuite } from "./undated.suite.ts"
import { unjudgedSuite } from "./unjudged.suite.ts"
import { upstreamSuite } from "./upstream.suite.ts"
import { loadFeeds, startWorld } from "./world.ts"

startWorld()

describe("without real data", unjudgedSuite)

describe("with gaps in the feeds", feedGapsSuite)

describe("with real data", () => {
  beforeAll(loadFeeds)
  describe("access", accessSuite)
  describe("npm", npmSuite)
  describe("what a listing leaves out", listingSuite)
  describe("listings without dates", undatedSuite)
  describe("audits", auditSuite)
  describe("PyPI", pypiSuite)
  describe("the upstream", upstreamSuite)
})
