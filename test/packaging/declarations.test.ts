import { readFileSync } from "node:fs"
import { expect, it } from "vitest"
import { readDeclarations } from "../../scripts/api/declarations.js"
import { snapshotFile, snapshotOf } from "../../scripts/api/snapshot.js"
import { unpackedPackage } from "./folders.ts"

it("publishes the declarations of the snapshot", () => {
  const hint = "The published types changed. If hosts still compile, run `npm run api` and commit the result"
  expect(snapshotOf(unpackedPackage()), hint).toBe(readFileSync(snapshotFile, "utf8"))
})

it("has a doc comment on every export of every entry", () => {
  const exports = [...readDeclarations(unpackedPackage()).entries].flatMap(([entry, exported]) =>
    [...exported].map(([name, { parts }]) => ({ name: `${entry} ${name}`, parts })),
  )
  expect(exports.map(({ name }) => name)).toEqual(expect.arrayContaining(["glacis/domain decide", "glacis/embed call"]))
  const bare = exports.filter(({ parts }) => !parts.some(({ isDocumented }) => isDocumented))
  expect(bare.map(({ name }) => name)).toEqual([])
})
