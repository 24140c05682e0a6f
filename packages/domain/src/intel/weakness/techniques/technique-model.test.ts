import { Effect } from "effect"
import { expect, it } from "vitest"
import { foldsOf, trainTechniqueModel } from "./technique-model.ts"

const cves = (techniqueId, description) =>
  Array.from({ length: 15 }, (_, n) => ({
    id: `${techniqueId}-${n}`,
    description: `${description} ${n}`,
    cwes: ["20"],
    techniqueIds: [techniqueId],
  }))

const scripts = cves("T1059", "the page lets attackers inject web script into a browser")
const queries = cves("T1190", "the server lets unauthenticated users run database queries on it")

it("scores a mapped CVE without having seen its mapping", () => {
  const [judged, ...others] = scripts
  const scoreWhenAlsoMappedTo = (extra) =>
    Effect.runSync(trainTechniqueModel([{ ...judged, techniqueIds: extra }, ...others, ...queries], []))
      .judge(judged)
      .claims.find(({ techniqueId }) => techniqueId === "T1059").score
  expect(scoreWhenAlsoMappedTo(["T1190"])).toBe(scoreWhenAlsoMappedTo(["T1059"]))
})

it("lets other work run after every epoch of every fold", async () => {
  let turns = 0
  const count = () => {
    turns++
    next = setImmediate(count)
  }
  let next = setImmediate(count)
  await Effect.runPromise(trainTechniqueModel([...scripts, ...queries], []))
  clearImmediate(next)
  expect(turns).toBeGreaterThan(100)
})

it("never splits CVEs with one description between training and judging", () => {
  const all = [...scripts, ...scripts.map((cve) => ({ ...cve, id: `${cve.id}-twin` }))]
  const folds = foldsOf(all)
  expect(folds.flatMap(({ held }) => held)).toHaveLength(all.length)
  for (const { held, rest } of folds) {
    expect(rest.filter((seen) => held.some(({ description }) => description === seen.description))).toEqual([])
  }
})
