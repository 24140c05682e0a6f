import { spawn } from "node:child_process"
import { once } from "node:events"
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import autocannon from "autocannon"
import undici from "undici"

const scratch = mkdtempSync(join(tmpdir(), "glacis-bench-"))
const running = new Set()

export const corpus = (...path) => resolve(process.env.GLACIS_CORPUS ?? "../shared", ...path)

export const scratchFolder = () => mkdtempSync(join(scratch, "b-"))

/** For what takes minutes to make. GLACIS_BENCH_KEEP names a folder that keeps it between runs. */
export const keptFolder = (name) => {
  const folder = join(process.env.GLACIS_BENCH_KEEP ?? scratch, name)
  mkdirSync(folder, { recursive: true })
  return folder
}

/** At most this many of the items, taken evenly. */
export const spread = (items, count) =>
  count >= items.length
    ? items
    : Array.from({ length: count }, (_, index) => items[Math.floor((index * items.length) / count)])

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]

export const median = (values) => percentile(values, 0.5)

const peakMegabytes = (pid) => {
  try {
    return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024
  } catch {
    return 0
  }
}

/** Starts a program, and gives its wall time, peak memory and output when it ends. */
export const start = (command, args, env = {}) => {
  const startedAt = performance.now()
  const child = spawn(command, args, { env: { PATH: process.env.PATH, ...env } })
  const state = { stdout: "", stderr: "", megabytes: 0 }
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      state[stream] += text
    })
  }
  const watch = setInterval(() => {
    state.megabytes = Math.max(state.megabytes, peakMegabytes(child.pid))
  }, 100)
  const ended = once(child, "close")
    .then(([code]) => ({ ...state, code, seconds: (performance.now() - startedAt) / 1000 }))
    .finally(() => {
      clearInterval(watch)
      running.delete(stop)
    })
  const stop = () => {
    child.kill()
    return ended
  }
  running.add(stop)
  const printed = (pattern) =>
    new Promise((found, failed) => {
      child.stdout.on("data", () => pattern.test(state.stdout) && found(pattern.exec(state.stdout)))
      ended.then(({ stderr }) => failed(new Error(`${command} ended: ${stderr}`)))
    })
  return { pid: child.pid, stdin: child.stdin, ended, stop, printed }
}

export const startGlacis = (args, env) =>
  start(process.execPath, [resolve("dist/glacis.js"), ...args], {
    GLACIS_OFFLINE: "true",
    GLACIS_STALE_AFTER_DAYS: "36500",
    ...env,
  })

export const glacis = async (args, env) => {
  const result = await startGlacis(args, env).ended
  if (result.code === 2) throw new Error(`glacis ${args.join(" ")}: ${result.stderr}`)
  return result
}

let firstSync

/** The first sync of the real feeds, which runs once. */
export const syncedOnce = () => {
  const dataDir = join(scratch, "synced")
  firstSync ??= glacis(["sync", "--from", corpus("feeds")], { GLACIS_DATA_DIR: dataDir }).then((result) => ({
    ...result,
    dataDir,
  }))
  return firstSync
}

export const copyOf = ({ GLACIS_DATA_DIR }) => {
  const copy = scratchFolder()
  cpSync(GLACIS_DATA_DIR, copy, { recursive: true })
  return { GLACIS_DATA_DIR: copy }
}

/** The settings for a copy of a data directory that holds the real feeds. GLACIS_CORPUS_DATA_DIR names a ready one. */
export const syncedDatabase = async () =>
  copyOf({ GLACIS_DATA_DIR: process.env.GLACIS_CORPUS_DATA_DIR ?? (await syncedOnce()).dataDir })

/** A server whose limiter runs, but never refuses. */
export const serve = async (env) => {
  const account = { email: "admin@bench.example", password: "only for benchmarks" }
  const variables = {
    GLACIS_ADMIN_EMAIL: account.email,
    GLACIS_ADMIN_PASSWORD: account.password,
    GLACIS_RATE_LIMIT_MULTIPLIER: "1000000",
  }
  const server = startGlacis(["serve", "--port", "0"], { ...variables, ...env })
  const [, url] = await server.printed(/listening on (\S+)/)
  const post = async (path, body, credential) => {
    const headers = credential ? { authorization: `Bearer ${credential}` } : {}
    const response = await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) })
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`)
    return response.json()
  }
  const session = (await post("/api/v1/auth/login", account)).access_token
  const mintKey = async (scope) =>
    (await post("/api/v1/user/me/api-keys", { name: scope, scope, expires_days: 30 }, session)).key
  return { url, pid: server.pid, session, post, mintKey, stop: server.stop }
}

/** One call, until its last byte. */
export const timed = async ({ url, ...options }) => {
  const startedAt = performance.now()
  const { statusCode, body } = await undici.request(url, options)
  await body.arrayBuffer()
  return { status: statusCode, millis: performance.now() - startedAt }
}

/** The milliseconds of each call, made one after another. Any reply but a 200 spoils the run. */
export const timeEach = async (requests) => {
  const all = []
  for (const request of requests) {
    const { status, millis } = await timed(request)
    if (status !== 200) throw new Error(`${request.url} answered ${status}`)
    all.push(millis)
  }
  return all
}

export const describeTimes = (millis, tail) => {
  const [middle, late, most] = [0.5, tail, 1].map((share) => percentile(millis, share).toFixed(1))
  return `p50 ${middle} ms, p${tail * 100} ${late} ms, slowest ${most} ms`
}

/** Requests a second at 16 connections. Any reply but a 2xx spoils the run. */
export const throughput = async (request) => {
  const result = await autocannon({ connections: 16, duration: 4, ...request })
  if (result.non2xx + result.errors > 0) throw new Error(`${result.non2xx + result.errors} requests failed`)
  return result.requests.total / result.duration
}

export const cleanUp = async () => {
  await Promise.all([...running].map((stop) => stop()))
  rmSync(scratch, { recursive: true, force: true })
}
