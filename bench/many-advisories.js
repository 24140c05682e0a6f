import { execFileSync } from "node:child_process"
import { createWriteStream, existsSync, mkdirSync, readdirSync } from "node:fs"
import { dirname, join } from "node:path"
import { json } from "node:stream/consumers"
import { pipeline } from "node:stream/promises"
import { openPromise } from "yauzl"
import { ZipFile } from "yazl"
import { idOfCopy } from "./many-cves.js"
import { corpus, scratchFolder, spread } from "./support.js"

const archiveOf = (ecosystem) => corpus("feeds/osv", ecosystem, "all.zip")

const allEcosystems = () => readdirSync(corpus("feeds/osv")).filter((name) => existsSync(archiveOf(name)))

const recordsOf = async (ecosystem) => {
  const zip = await openPromise(archiveOf(ecosystem))
  const records = []
  for await (const entry of zip.eachEntry()) records.push(await json(await zip.openReadStreamPromise(entry)))
  return records.map((record) => ({ ecosystem, record }))
}

/** A copy is about packages of its own, so the real packages keep their real findings at every size. */
const copyOf = (record, copy) => {
  const renamed = (id) => (id.startsWith("CVE-") ? idOfCopy(id, copy) : `${id}-${copy}`)
  const affected = record.affected?.map((one) =>
    one.package ? { ...one, package: { ecosystem: one.package.ecosystem, name: `${one.package.name}-c${copy}` } } : one,
  )
  return { ...record, id: renamed(record.id), aliases: record.aliases?.map(renamed), affected }
}

/** The writer's time grows with the square of an archive's entries. */
const perArchive = 1000

const writeArchive = (path, chosen) => {
  const zip = new ZipFile()
  for (const { record, copy } of chosen) {
    const written = copy === 0 ? record : copyOf(record, copy)
    zip.addBuffer(Buffer.from(JSON.stringify(written)), `${written.id}.json`, { compressionLevel: 1 })
  }
  zip.end()
  return pipeline(zip.outputStream, createWriteStream(path))
}

const joinScript = `
import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED, compresslevel=1) as joined:
    for part in map(zipfile.ZipFile, sys.argv[2:]):
        for name in part.namelist():
            joined.writestr(name, part.read(name))
`

/** Makes one archive of those in a folder, as OSV publishes it. Python's writer keeps its pace at any size. */
const joinArchives = (folder, archive) => {
  const parts = readdirSync(folder).flatMap((name) => (name.endsWith(".zip") ? join(folder, name) : []))
  mkdirSync(dirname(archive), { recursive: true })
  execFileSync("python3", ["-c", joinScript, archive, ...parts])
}

/** Writes this many OSV records into a folder for `sync --from`: the real ones, then copies. Gives the real packages. */
export const manyAdvisories = async (folder, count, ecosystems = allEcosystems()) => {
  const real = (await Promise.all(ecosystems.map(recordsOf))).flat()
  let chosen = []
  for (let copy = 0; chosen.length < count; copy++) {
    chosen = chosen.concat(spread(real, count - chosen.length).map((one) => ({ ...one, copy })))
  }
  for (const ecosystem of ecosystems) {
    const own = chosen.filter((one) => one.ecosystem === ecosystem)
    const parts = scratchFolder()
    for (let part = 0; own.length > 0; part++) await writeArchive(join(parts, `${part}.zip`), own.splice(0, perArchive))
    // Under any other name, the ecosystem would not count as loaded.
    joinArchives(parts, join(folder, "osv", ecosystem, "all.zip"))
  }
  const named = chosen.flatMap(({ record, copy }) => (copy === 0 && record.affected?.[0]?.package) || [])
  return [...new Map(named.map(({ ecosystem, name }) => [name, { ecosystem, name, version: "1.0.0" }])).values()]
}
