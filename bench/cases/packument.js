import { readFileSync } from "node:fs"
import { setTimeout } from "node:timers/promises"
import { startNpmUpstream } from "../npm-upstream.js"
import { percentile, serve, syncedDatabase, timed } from "../support.js"

const residentMegabytes = (pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024

/** Asks for /healthz every 5 ms until the work is done. */
const meanwhile = async ({ url, pid }, work) => {
  const [before, startedAt, waits] = [residentMegabytes(pid), performance.now(), []]
  let [isDone, peak] = [false, before]
  const working = work().finally(() => {
    isDone = true
  })
  while (!isDone) {
    waits.push((await timed({ url: `${url}/healthz` })).millis)
    peak = Math.max(peak, residentMegabytes(pid))
    await setTimeout(5)
  }
  const [outcome, seconds] = [await working, (performance.now() - startedAt) / 1000]
  const [usual, most] = [0.99, 1].map((share) => Math.round(percentile(waits, share)))
  const memory = `memory ${Math.round(before)} + ${Math.round(peak - before)} MiB`
  return `${outcome} in ${seconds.toFixed(1)} s; /healthz ${usual} ms (p99), ${most} ms at most; ${memory}`
}

export default async (report) => {
  const upstream = await startNpmUpstream()
  try {
    // The largest real packuments have about this many versions, and as many bytes in each.
    const dependencies = Object.fromEntries(
      Array.from({ length: 219 }, (_, at) => [`bench-dependency-${at}-name`, "^12.3.4"]),
    )
    upstream.list("bench-largest", 11_000, dependencies)
    upstream.list("bench-small", 10)
    const server = await serve({ ...(await syncedDatabase()), GLACIS_NPM_UPSTREAM: upstream.url })
    const key = await server.mintKey("firewall")
    const evaluate = async (name) => {
      const packages = [{ ecosystem: "npm", name, version: "1.0.0" }]
      const [{ trust_context }] = (await server.post("/api/v1/firewall/evaluate", { packages }, key)).results
      if (trust_context.published_at === undefined) throw new Error(`${name} got no date`)
      return "a date"
    }
    const list = async () => {
      const response = await fetch(`${server.url}/registry/npm/bench-largest`, {
        headers: { authorization: `Bearer ${key}` },
      })
      if (!response.ok) throw new Error(`The listing answered ${response.status}`)
      let bytes = 0
      for await (const chunk of response.body) bytes += chunk.length
      return `${Math.round(bytes / 1e6)} MB`
    }
    await evaluate("bench-small")
    report("no work, for comparison", await meanwhile(server, () => setTimeout(3000, "nothing")))
    report("registry facts", await meanwhile(server, () => evaluate("bench-largest")))
    report("then the proxy's listing", await meanwhile(server, list))
    await server.stop()
  } finally {
    upstream.stop()
  }
}
