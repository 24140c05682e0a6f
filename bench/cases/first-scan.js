import { once } from "node:events"
import { copyFileSync, createReadStream, existsSync, renameSync, statSync } from "node:fs"
import { createServer } from "node:http"
import { join } from "node:path"
import { startListedRegistry } from "../listed-registry.js"
import { manyAdvisories } from "../many-advisories.js"
import { against, withPeakMemory } from "../processes.js"
import { releasesIn, scanOf } from "../scan-setup.js"
import { corpus, keptFolder, scratchFolder, syncedDatabase } from "../support.js"

const [records, mostSeconds] = [230_000, 60]

const npmArchive = async () => {
  const archive = join(keptFolder("npm-archive"), "all.zip")
  if (!existsSync(archive)) {
    const feeds = scratchFolder()
    await manyAdvisories(feeds, records, ["npm"])
    copyFileSync(join(feeds, "osv/npm/all.zip"), `${archive}.new`)
    renameSync(`${archive}.new`, archive)
  }
  return archive
}

const serveFiles = async (files) => {
  const server = createServer(({ url }, response) => {
    if (!files.has(url)) return response.writeHead(404).end()
    const headers = { "content-length": statSync(files.get(url)).size, "last-modified": new Date().toUTCString() }
    createReadStream(files.get(url)).pipe(response.writeHead(200, headers))
  })
  await once(server.listen(0, "127.0.0.1").unref(), "listening")
  return `http://127.0.0.1:${server.address().port}`
}

export default async (report) => {
  const lockfile = corpus("lockfiles/axios/package-lock.json")
  const expected = await releasesIn([lockfile], await syncedDatabase())
  const registry = await startListedRegistry(expected)
  const url = await serveFiles(
    new Map([
      ["/npm/all.zip", await npmArchive()],
      ["/kev.json", corpus("feeds/kev/known_exploited_vulnerabilities.json")],
    ]),
  )
  const env = { GLACIS_FEED_OSV_URL: url, GLACIS_FEED_KEV_URL: `${url}/kev.json`, ...registry.env }
  // With CI set, no import is left running behind the verdict, which would slow the cases after this one.
  const scan = scanOf(scratchFolder(), lockfile, { ...env, CI: "true", GLACIS_DATA_DIR: scratchFolder() })

  const { seconds, megabytes, stdout, code, stderr } = await withPeakMemory(scan)
  const [found, wanted] = [JSON.parse(stdout).results, expected].map((all) => all.flatMap((one) => one.findings).length)
  if (found !== wanted || code === 3) throw new Error(`${found} findings of ${wanted}, exit code ${code}: ${stderr}`)
  const time = `${seconds.toFixed(1)} s ${against(`${mostSeconds} s`, seconds < mostSeconds)}`
  report(`axios, with ${records} npm records`, `${time}, ${megabytes.toFixed(0)} MB, ${found} findings`)
}
