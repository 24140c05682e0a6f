import { startListedRegistry } from "../listed-registry.js"
import { against, runOnce, sideBySide } from "../processes.js"
import { dataToScanWith, holdRegistryFacts, realLockfiles, releasesIn, scanOf } from "../scan-setup.js"
import { copyOf, glacis, median, scratchFolder, serve } from "../support.js"
import { trivyCounts, trivyDatabase, trivyScan } from "../trivy.js"

const rounds = 7
const mostMedianRatio = 1.25
const mostMillis = (trivyMillis) => Math.max(1.6 * trivyMillis, trivyMillis + 100)

const ways = ["cold", "through a server"]

const describe = ({ millis, megabytes }) => `${millis.toFixed(0).padStart(4)} ms ${megabytes.toFixed(0).padStart(3)} MB`

const summarise = (report, way, rows) => {
  const ratios = rows.map(({ ours, trivy }) => ours.millis / trivy.millis)
  const [middle, highest] = [median(ratios), Math.max(...ratios)]
  const target = against(mostMedianRatio, middle <= mostMedianRatio)
  report(`${way}: the median file`, `${middle.toFixed(2)} × Trivy ${target}; the highest ${highest.toFixed(2)}`)
  const list = (label, failing) => {
    const names = rows.filter(failing).map(({ name }) => name.split("/")[0])
    report(`${way}: ${label}`, `${names.join(", ") || "none"} ${against("none", names.length === 0)}`)
  }
  list("above 1.6 × Trivy and Trivy + 100 ms", ({ ours, trivy }) => ours.millis > mostMillis(trivy.millis))
  list("with more memory than Trivy", ({ ours, trivy }) => ours.megabytes > trivy.megabytes)
}

export default async (report) => {
  const { size, feeds, env: database } = await dataToScanWith()
  const cache = trivyDatabase(feeds, size)
  const files = []
  for (const file of realLockfiles()) {
    const { packages } = trivyCounts((await runOnce(trivyScan(cache, file.path))).stdout)
    if (packages > 0) files.push(file)
    else report(file.name, "left out: Trivy reads no package from it")
  }

  const paths = files.map(({ path }) => path)
  const registry = await startListedRegistry(await releasesIn(paths, database))
  await holdRegistryFacts(paths, database, registry)
  // The database takes up what the scans left in the journal, so both ways start from the same data.
  await glacis(["status"], database)
  const server = await serve({ ...copyOf(database), ...registry.env })
  const remote = { GLACIS_API_URL: server.url, GLACIS_API_KEY: await server.mintKey("firewall") }
  await holdRegistryFacts(paths, remote, registry)

  const [home, asked] = [scratchFolder(), registry.state.requests]
  const rows = ways.map(() => [])
  report(
    `${size} size, ${files.length} files`,
    "Trivy           cold                    through a server        findings",
  )
  for (const { name, path } of files) {
    const scans = [database, remote].map((env) => scanOf(home, path, { ...env, ...registry.env }))
    const [trivy, ...ours] = await sideBySide([trivyScan(cache, path), ...scans], rounds)
    const reports = ours.map(({ stdout }) => JSON.parse(stdout))
    if (reports.some(({ gaps }) => gaps.some(({ code }) => /not_synced|stale|unknown_fact/.test(code))))
      throw new Error(`${name} was judged on incomplete data`)
    const findings = reports.map(({ summary }) => summary.findings)
    if (findings[0] !== findings[1]) throw new Error(`The two ways differ on ${name}`)
    const columns = ours.map((run) => `${describe(run)} ${(run.millis / trivy.millis).toFixed(2)} ×`)
    const found = `${findings[0]}, Trivy ${trivyCounts(trivy.stdout).findings}`
    report(name, [describe(trivy), ...columns, found].join("  "))
    for (const [index, run] of ours.entries()) rows[index].push({ name, trivy, ours: run })
  }
  if (registry.state.requests > asked) throw new Error("A timed scan asked the registry")
  for (const [index, way] of ways.entries()) summarise(report, way, rows[index])
  await server.stop()
}
