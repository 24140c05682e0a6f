import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { startListedRegistry } from "../listed-registry.js"
import { against, sideBySide } from "../processes.js"
import { dataToScanWith, holdRegistryFacts, realLockfiles, releasesIn, scanOf } from "../scan-setup.js"
import { copyOf, glacis, scratchFolder, serve } from "../support.js"

const [fewer, times] = [1500, 10]

/** Real releases, and then their copies under the names that the multiplied feeds use. Each needs the next two. */
const lockfileOf = (real, count) => {
  const releases = Array.from({ length: count }, (_, index) => {
    const [{ package: name, version }, copy] = [real[index % real.length], Math.floor(index / real.length)]
    return { ecosystem: "npm", package: copy === 0 ? name : `${name}-c${copy}`, version }
  })
  const asking = (from, length) =>
    Object.fromEntries(releases.slice(from, from + length).map((release) => [release.package, release.version]))
  const direct = count / 20
  const folders = releases.map(({ package: name, version }, index) => {
    const resolved = `https://npm.example/${name}/-/${name.split("/").at(-1)}-${version}.tgz`
    return [`node_modules/${name}`, { version, resolved, dependencies: asking(direct + 2 * index, 2) }]
  })
  const packages = { "": { name: "large", dependencies: asking(0, direct) }, ...Object.fromEntries(folders) }
  const path = join(scratchFolder(), "package-lock.json")
  writeFileSync(path, `${JSON.stringify({ name: "large", lockfileVersion: 3, packages }, null, 2)}\n`)
  return { path, releases }
}

export default async (report) => {
  const { env: database } = await dataToScanWith()
  const npmFiles = realLockfiles().flatMap(({ path }) => (path.endsWith("package-lock.json") ? path : []))
  const byName = new Map((await releasesIn(npmFiles, database)).map((release) => [release.package, release]))
  const real = [...byName.values()].slice(0, fewer)
  const [small, large] = [fewer, fewer * times].map((count) => lockfileOf(real, count))

  const registry = await startListedRegistry(large.releases)
  await holdRegistryFacts([large.path], database, registry)
  await glacis(["status"], database)
  const server = await serve({ ...copyOf(database), ...registry.env })
  const remote = { GLACIS_API_URL: server.url, GLACIS_API_KEY: await server.mintKey("firewall") }
  const home = scratchFolder()
  for (const [way, env] of Object.entries({ cold: database, "through a server": remote })) {
    const scans = [small, large].map(({ path }) => scanOf(home, path, { ...env, ...registry.env }))
    const [one, ten] = await sideBySide(scans, 3)
    for (const [key, unit] of Object.entries({ millis: "ms", megabytes: "MB" })) {
      const ratio = ten[key] / one[key]
      const figures = `${one[key].toFixed(0)} and ${ten[key].toFixed(0)} ${unit}: ${ratio.toFixed(1)} ×`
      report(`${way}, ${fewer} and ${fewer * times} packages`, `${figures} ${against(times, ratio <= times)}`)
    }
  }
  await server.stop()
}
