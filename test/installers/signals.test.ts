import { describe, expect, it, vi } from "vitest"
import { machine } from "./machine.ts"
import { publish, startWorld, world } from "./world.ts"

startWorld()

/** Winds down by asking the proxy, for long enough that a second signal would arrive, and tells what it heard. */
const script = `
const heard = []
const listing = () => fetch(process.env.npm_config_registry + "tardy")
const windDown = async (signal) => {
  if (heard.push(signal) > 1) return
  await new Promise((resolve) => setTimeout(resolve, 500))
  const { ok } = await listing()
  console.log("heard", heard.join(), "of", ok ? "a live proxy" : "none")
  process.exit(9)
}
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, windDown)
require("fs").writeFileSync("yarn.lock", "# " + process.env.npm_config_registry)
console.log("ready", process.ppid)
setInterval(() => {}, 1000)`

const ready = async (line, options) => {
  await publish("npm", "tardy", { "1.0.0": {}, "1.1.0": { hoursOld: 1 } })
  const laptop = machine({ home: world.direct, files: { "child.js": script }, variables: world.ci })
  const started = laptop.start(line, options)
  await vi.waitFor(() => expect(started.output()).toMatch(/ready \d+\s/), 30_000)
  return { ...started, laptop, pid: Number(/ready (\d+)/.exec(started.output())[1]) }
}

const expectOrderlyEnd = async ({ ended, laptop }, signal) => {
  const summary = new RegExp(`heard ${signal} of a live proxy\\s+glacis: 1 package held back\\s+tardy@1\\.1\\.0`)
  expect(await ended).toEqual({ code: 9, output: expect.stringMatching(summary) })
  expect(laptop.read("yarn.lock")).toBe(`# ${world.upstream.url}/`)
}

const command = "glacis run -- node child.js"

describe.each(["SIGINT", "SIGTERM", "SIGHUP"])("%s reaches the child once, and the run ends in order", (signal) => {
  it("when it is sent to Glacis", async () => {
    const run = await ready(command)
    process.kill(run.pid, signal)
    await expectOrderlyEnd(run, signal)
  })

  it("when it is sent to the process group", async () => {
    const run = await ready(command, { detached: true })
    process.kill(-run.pid, signal)
    await expectOrderlyEnd(run, signal)
  })
})

describe("in a terminal", () => {
  const terminal = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))"
  const inTerminal = (line) => ready(`python3 -c '${terminal}' sh -c 'exec ${line}'`, { stdio: "pipe" })

  it.each([command, `${command} < /dev/null`])("Ctrl-C reaches the child of %s once", async (line) => {
    const run = await inTerminal(line)
    run.child.stdin.write("\u0003")
    await expectOrderlyEnd(run, "SIGINT")
  })

  it("so does a SIGINT from another program", async () => {
    const run = await inTerminal(command)
    process.kill(run.pid, "SIGINT")
    await expectOrderlyEnd(run, "SIGINT")
  })
})

it("ends with 130 when the child dies of Ctrl-C", async () => {
  const { pid, ended } = await ready("glacis run -- sh -c 'echo ready $PPID; exec sleep 60'", { detached: true })
  process.kill(-pid, "SIGINT")
  expect((await ended).code).toBe(130)
})
