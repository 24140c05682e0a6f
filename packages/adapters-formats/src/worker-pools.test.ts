import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { WorkerPools } from "@glacis/domain/kernel/worker-pools"
import { Effect } from "effect"
import { afterAll, expect, it } from "vitest"
import { workerPoolsLayer } from "./worker-pools.ts"

const folder = mkdtempSync(join(tmpdir(), "glacis-workers-"))
const script = join(folder, "probe.mjs")
afterAll(() => rmSync(folder, { recursive: true }))
writeFileSync(
  script,
  `import { parentPort, threadId } from "node:worker_threads"
  parentPort.on("message", (job) => {
    if (job === "throw") throw new Error("bad input\\nand a quote of it")
    if (job === "exit") process.exit()
    if (job === "swell") for (const held = []; ; ) held.push(Array(100_000).fill(1))
    while (job === "hang");
    parentPort.postMessage({ job, threadId, variables: Object.keys(process.env) })
  })`,
)

const usual = { script: "probe", threads: 1, reuseThreads: true, timeLimitSeconds: 60, memory: { heap: 32 } }

const withPool = (options, use) =>
  WorkerPools.use(({ open }) => Effect.flatMap(open({ ...usual, ...options }), use)).pipe(
    Effect.scoped,
    Effect.provide(workerPoolsLayer(pathToFileURL(script))),
    Effect.runPromise,
  )

const runAll = (options, jobs) =>
  withPool(options, (run) =>
    Effect.forEach(jobs, (job) => Effect.catch(run(job), ({ detail }) => Effect.succeed(detail)), {
      concurrency: "unbounded",
    }),
  )

it.each([
  [true, 1],
  [false, 3],
])("gives each job its own answer and no environment (threads reused: %s)", async (reuseThreads, count) => {
  const answers = await runAll({ reuseThreads }, ["a", "b", "c"])
  expect(answers).toMatchObject(["a", "b", "c"].map((job) => ({ job, variables: [] })))
  expect(new Set(answers.map(({ threadId }) => threadId)).size).toBe(count)
})

it("fails only the job whose thread dies", async () => {
  expect(await runAll({}, ["throw", "exit", "swell", "next"])).toMatchObject([
    "bad input",
    "its thread ended without an answer",
    expect.stringContaining("memory limit"),
    { job: "next" },
  ])
})

it("ends a job at its time limit", async () => {
  expect(await runAll({ timeLimitSeconds: 0.1 }, ["hang"])).toEqual(["it took over 0.1 seconds"])
})

it("gives the next job a new thread when a caller gives up", async () => {
  const answer = await withPool({}, (run) => Effect.andThen(Effect.timeoutOption(run("hang"), 100), run("next")))
  expect(answer.job).toBe("next")
})
