import { existsSync, readdirSync, readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import { inspectFiles } from "@glacis/adapters-formats/research/inspect-files"
import { concludeScan } from "@glacis/domain/intel/malware/scan-result"
import { expect, it } from "vitest"

const filesOf = (folder) =>
  new Map(
    readdirSync(folder, { recursive: true })
      .filter((path) => !path.includes("node_modules") && statSync(join(folder, path)).isFile())
      .map((path) => [path, readFileSync(join(folder, path))]),
  )

it("calls at most 1 in 100 of this project's own dependencies SUSPECT", { timeout: 600_000 }, () => {
  const folders = Object.entries(JSON.parse(readFileSync("package-lock.json", "utf8")).packages)
    .filter(([path, { link }]) => path.startsWith("node_modules/") && !link && existsSync(path))
    .map(([path]) => path)
  const suspects = folders.flatMap((folder) => {
    const { chains } = concludeScan(inspectFiles(filesOf(folder), "npm"), { standing: "listed" }, new Set()).result
    return chains.slice(0, 1).map(({ name, signals: [{ file, line }] }) => `${folder} ${name}: ${file}:${line}`)
  })
  console.log(`${suspects.length} of ${folders.length} packages are SUSPECT`, suspects)
  expect(folders.length).toBeGreaterThan(100)
  expect(suspects.length).toBeLessThanOrEqual(folders.length / 100)
})
