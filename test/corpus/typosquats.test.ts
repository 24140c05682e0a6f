import { readdirSync, readFileSync } from "node:fs"
import { readLockfile } from "@glacis/adapters-formats/inventory/read-lockfile"
import { lookalikeOf } from "@glacis/adapters-upstream/packages/popular-names"
import { findEcosystem, normaliseName } from "@glacis/domain/packages/ecosystem"
import { expect, it } from "vitest"
import { corpus } from "../support/corpus.ts"

const packages = readdirSync(corpus("lockfiles"), { recursive: true })
  .filter((path) => path.includes("/") && !path.endsWith("expected.json"))
  .flatMap((path) => readLockfile(path, readFileSync(corpus("lockfiles", path))).success.entries)
  .filter(({ kind }) => kind === "package")

it.each(["npm", "PyPI"])("takes fewer than 1 in 1,000 real %s names for typosquats", (ecosystem) => {
  const ours = packages.filter((entry) => findEcosystem(entry.ecosystem) === ecosystem)
  const names = [...new Set(ours.map(({ name }) => normaliseName(ecosystem, name)))]
  const flagged = names.filter((name) => lookalikeOf({ ecosystem, name }))
  console.log(`${ecosystem}: ${flagged.length} of ${names.length} names: ${flagged.join(", ")}`)
  expect(flagged.length / names.length).toBeLessThan(1 / 1000)
})
