import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join, resolve } from "node:path"
import { setTimeout } from "node:timers/promises"
import { startNpmUpstream } from "../npm-upstream.js"
import { median, scratchFolder, serve, start, syncedDatabase } from "../support.js"
import { startVerdaccio } from "../verdaccio.js"

const packages = 500
const rounds = Number(process.env.GLACIS_BENCH_ROUNDS ?? 5)

const residentMegabytes = (pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024

const cpuSeconds = (pid) => {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15)
  return (Number(user) + Number(system)) / 100
}

/** With no cache and no lockfile. */
const coldInstall = async (dependencies, { registry, key, pid, prefix = [], variables }) => {
  const home = scratchFolder()
  writeFileSync(join(home, "package.json"), JSON.stringify({ dependencies }))
  writeFileSync(join(home, ".npmrc"), `registry=${registry}\n${key ? `${registry.slice(5)}:_authToken=${key}` : ""}`)
  const npm = ["npm", "install", "--prefix", home, "--no-audit", "--no-update-notifier"]
  const [program, ...args] = [...prefix, ...npm]
  const before = pid && cpuSeconds(pid)
  const { seconds, stderr } = await start(program, args, { HOME: home, ...variables }).ended
  const cpu = pid && cpuSeconds(pid) - before
  const installed = readdirSync(home, { recursive: true }).filter((path) => /^node_modules.*README\.md$/.test(path))
  if (installed.length !== packages) throw new Error(`${installed.length} packages were installed: ${stderr}`)
  rmSync(home, { recursive: true })
  return { seconds, cpu }
}

/** Each round has new packages, so that a proxy's first install finds its cache empty. */
const compareInstalls = async (report, upstream, awayMillis, ways) => {
  upstream.distance.millis = awayMillis
  const results = []
  for (let round = 0; round < rounds; round++) {
    const dependencies = await upstream.publishTree(`bench-${awayMillis}-round-${round}`, packages, 40)
    const result = {}
    for (const [label, way] of Object.entries(ways)) result[label] = await coldInstall(dependencies, way)
    results.push(result)
  }
  for (const [label, { pid }] of Object.entries(ways)) {
    const of = (figure) => median(results.map((result) => figure(result[label], result.direct))).toFixed(2)
    const [seconds, ratio] = [of((run) => run.seconds), of((run, direct) => run.seconds / direct.seconds)]
    report(
      `${awayMillis} ms away, ${label}`,
      `${seconds} s, ${ratio} ×${pid ? `; server CPU ${of((run) => run.cpu)} s` : ""}`,
    )
  }
}

/** The slowest of the small listings that are asked for, one after another, while `path` is downloaded. */
const whileDownloading = async ({ registry, key, pid }, path, pauseMillis = 0) => {
  const download = async (target, pause) => {
    const response = await fetch(registry + target, { headers: { authorization: `Bearer ${key}` } })
    if (!response.ok) throw new Error(`${target} answered ${response.status}`)
    await setTimeout(pause)
    let bytes = 0
    for await (const chunk of response.body) bytes += chunk.length
    return bytes
  }
  await download("bench-small", 0)
  const [before, large] = [residentMegabytes(pid), download(path, pauseMillis)]
  let [isDone, slowest, peak] = [false, 0, before]
  const finish = () => {
    isDone = true
  }
  large.then(finish, finish)
  while (!isDone) {
    const startedAt = performance.now()
    await download("bench-small", 0)
    slowest = Math.max(slowest, performance.now() - startedAt)
    peak = Math.max(peak, residentMegabytes(pid))
  }
  const megabytes = Math.round((await large) / 1e6)
  return `${megabytes} MB; others wait ${Math.round(slowest)} ms at most; memory +${Math.round(peak - before)} MiB`
}

const measureLargeFiles = async (report, upstream, proxy) => {
  upstream.list("bench-small", 10)
  // The client starts late, so that a proxy without backpressure would hold the whole file.
  for (const megabytes of [50, 200]) {
    const path = upstream.publishBytes(`bench-${megabytes}-mb`, megabytes).slice(1)
    report("a large tarball", await whileDownloading(proxy, path, 2000))
  }
}

export default async (report) => {
  const upstream = await startNpmUpstream()
  try {
    const variables = { GLACIS_OFFLINE: "true", GLACIS_NPM_UPSTREAM: upstream.url }
    const [server, rival] = [
      await serve({ ...(await syncedDatabase()), ...variables }),
      await startVerdaccio(upstream.url),
    ]
    const key = await server.mintKey("firewall")
    const direct = { registry: `${upstream.url}/` }
    const glacis = { registry: `${server.url}/registry/npm/`, key, pid: server.pid }
    const verdaccio = { registry: `${rival.url}/`, pid: rival.pid }
    const relay = start(process.execPath, ["bench/bare-relay.js", upstream.url])
    const [, relayUrl] = await relay.printed(/listening on (\S+)/)
    await compareInstalls(report, upstream, 40, { direct, "Glacis, its cache empty": glacis })
    await compareInstalls(report, upstream, 0, {
      direct,
      "a bare relay": { registry: relayUrl, pid: relay.pid, variables: { npm_config_replace_registry_host: "always" } },
      "Glacis, its cache empty": glacis,
      "Glacis, its cache filled": glacis,
      "Verdaccio, its cache empty": verdaccio,
      "Verdaccio, its cache filled": verdaccio,
      "glacis run, asking the server": {
        ...direct,
        pid: server.pid,
        prefix: [process.execPath, resolve("dist/glacis.js"), "run", "--"],
        variables: { ...variables, GLACIS_API_URL: server.url, GLACIS_API_KEY: key },
      },
    })
    await measureLargeFiles(report, upstream, glacis)
    await Promise.all([server.stop(), rival.stop(), relay.stop()])
  } finally {
    upstream.stop()
  }
}
