import { readdirSync } from "node:fs"
import { largeDatabase } from "./large-database.js"
import { largeFeeds } from "./large-feeds.js"
import { glacisAt, runOnce } from "./processes.js"
import { copyOf, corpus, glacis, scratchFolder, syncedDatabase } from "./support.js"

export const realLockfiles = () =>
  readdirSync(corpus("lockfiles"), { recursive: true })
    .filter((path) => /\/(?!expected\.json)/.test(path))
    .sort()
    .map((name) => ({ name, path: corpus("lockfiles", name) }))

/** A data directory of its own, and the feeds in it. GLACIS_BENCH_SIZE=real takes the real feeds as they are. */
export const dataToScanWith = async () => {
  if (process.env.GLACIS_BENCH_SIZE === "real") {
    return { size: "real", feeds: corpus("feeds"), env: await syncedDatabase() }
  }
  const [kept, { folder }] = [await largeDatabase(1), await largeFeeds(1)]
  // With nothing new, this only brings the kept directory and its index up to this build.
  await glacis(["sync", "--from", folder], kept)
  return { size: "full", feeds: folder, env: copyOf(kept) }
}

export const scanOf = (home, path, env) => glacisAt(home, ["scan", path, "--format", "json"], env)

/** The releases in these files, as a scan names them. */
export const releasesIn = async (paths, env) => {
  const { stdout } = await runOnce(glacisAt(scratchFolder(), ["scan", ...paths, "--format", "json"], env))
  return JSON.parse(stdout).results
}

/** Scans until the registry is no longer asked, so that all its facts are held. Leaves no code cache behind. */
export const holdRegistryFacts = async (paths, env, registry) => {
  for (let attempt = 0; attempt < 5; attempt++) {
    const before = registry.state.requests
    await releasesIn(paths, { ...env, ...registry.env })
    if (registry.state.requests === before) return
  }
  throw new Error("Every scan asks the registry again")
}
