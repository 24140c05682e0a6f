import { expect, it } from "vitest"
import { compileDossier } from "../packages/advisories/assess.ts"
import { toExamined } from "./facts/gather-facts.ts"
import { recommend } from "./recommend.ts"

const flaw = (id, introduced, fixed, cvss = 7.5) => ({
  id,
  aliases: [],
  summary: "",
  cvss,
  severity: null,
  malware: false,
  versions: [],
  ranges: [[["introduced", introduced], ...(fixed ? [["fixed", fixed]] : [])]],
})
const hijack = (version) => ({ ...flaw("MAL-1"), malware: true, ranges: [], versions: [version] })

const advise = (version, advisories, { listed, stopped = [], ecosystem = "npm" } = {}) => {
  const releases = listed?.map((release) => (typeof release === "string" ? { version: release } : release))
  const subject = { request: { ecosystem, name: "lib", version }, ecosystem, name: "lib", version }
  const sources = {
    dossier: compileDossier(ecosystem, advisories, new Map()),
    registry: {
      standing: "listed",
      listing: releases && { releases, tags: {}, latestStable: releases.at(-1).version },
    },
    cover: { unchecked: null, exploitationKnown: true },
  }
  const advice = recommend(toExamined(subject, sources, 0), (facts) => !stopped.includes(facts.version))
  return [advice.recommended_version, ...advice.recommended_version_leaves]
}

const chain = [flaw("A", "0", "2.0.0"), flaw("B", "2.0.0", "2.1.0"), flaw("C", "2.0.0", "2.2.0")]

it("passes over a fix that has findings of its own", () => {
  expect(advise("1.0.0", chain)).toEqual(["2.2.0"])
})

it("passes over a version that the policy stops", () => {
  const listed = ["1.0.0", "2.0.0", "2.1.0", "2.2.0", "2.3.0"]
  expect(advise("1.0.0", chain, { listed, stopped: ["2.2.0"] })).toEqual(["2.3.0"])
})

it("advises only what the registry lists, and prereleases and deprecated releases last", () => {
  const listed = ["1.0.0", { version: "2.2.1", deprecated: "broken" }, "2.3.0-rc.1", "2.3.0"]
  expect(advise("1.0.0", chain, { listed })).toEqual(["2.3.0"])
  expect(advise("1.0.0", chain, { listed: listed.slice(0, 2) })).toEqual(["2.2.1"])
})

it("falls back to the least risk, and says what that leaves", () => {
  expect(advise("1.0.0", [...chain, flaw("D", "0", undefined, 3)])).toEqual(["2.2.0", "D"])
})

it("advises nothing that is no better", () => {
  expect(advise("1.0.0", [flaw("A", "0", "2.0.0", 5), flaw("B", "2.0.0", undefined, 9.8)])).toEqual([""])
  expect(advise("3.0.0", chain)).toEqual([""])
})

it("leaves malware for the next release, or else for the one before", () => {
  expect(advise("1.1.0", [hijack("1.1.0")], { listed: ["0.9.0", "1.0.0", "1.1.1"] })).toEqual(["1.1.1"])
  expect(advise("1.1.0", [hijack("1.1.0")], { listed: ["0.9.0", "1.0.0"] })).toEqual(["1.0.0"])
})

it.each([
  ["29.0-jre", "32.0.0-jre"],
  ["29.0-android", "32.0.0-android"],
  ["19.0", "32.0.0-jre"],
])("keeps the platform of %s, with and without the registry's list", (from, to) => {
  for (const listed of [undefined, [from, "32.0.0-android", "32.0.0-jre"]])
    expect(advise(from, [flaw("A", "0", "32.0.0-android")], { ecosystem: "Maven", listed })).toEqual([to])
})
