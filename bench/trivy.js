// Trivy, offline, on the same advisories as Glacis.
import { execFileSync } from "node:child_process"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { corpus, keptFolder } from "./support.js"

const offline = ["--skip-db-update", "--offline-scan", "--skip-version-check", "--disable-telemetry"]

/** Gives Trivy's cache folder, with a database of the OSV records in a folder of feeds. */
export const trivyDatabase = (feeds, name) => {
  const cache = keptFolder(`trivy-${name}`)
  if (!existsSync(join(cache, "db/metadata.json"))) {
    execFileSync("python3", [corpus("peers/trivy-db"), join(feeds, "osv"), cache])
  }
  return cache
}

/** Trivy knows a requirements file by its name alone, and an SBOM by another command. */
const modeFor = (file) => {
  if (/(bom|spdx)\.json$/.test(file)) return ["sbom"]
  return ["fs", "--include-dev-deps", ...(file.endsWith(".txt") ? ["--file-patterns", "pip:.*\\.txt"] : [])]
}

export const trivyScan = (cache, file) => ({
  command: process.env.TRIVY ?? "trivy",
  args: [...modeFor(file), "--cache-dir", cache, ...offline, "--scanners", "vuln", "--format", "json", "--quiet", file],
})

/** What a JSON report holds. */
export const trivyCounts = (stdout) => {
  const { Results = [] } = JSON.parse(stdout)
  const count = (key) => Results.reduce((sum, result) => sum + (result[key]?.length ?? 0), 0)
  return { packages: count("Packages"), findings: count("Vulnerabilities") }
}
