// Whole processes, timed from outside.
import { readFileSync } from "node:fs"
import { join, resolve } from "node:path"
import { median, scratchFolder, start } from "./support.js"

/** With a home of its own, so that no setting of this machine counts, and the code cache starts empty. */
export const glacisAt = (home, args, env = {}) => ({
  command: process.execPath,
  args: [resolve("dist/glacis.js"), ...args],
  env: { HOME: home, GLACIS_OFFLINE: "true", GLACIS_STALE_AFTER_DAYS: "36500", ...env },
})

/** Exit code 2 is a run that gave no answer, and spoils the benchmark. */
export const runOnce = async ({ command, args, env, input }) => {
  const { ended, stdin } = start(command, args, env)
  stdin.end(input)
  const result = await ended
  if (result.code === 2 || result.code === null) throw new Error(`${[command, ...args].join(" ")}: ${result.stderr}`)
  return result
}

/** The kernel's own figure, by GNU time: a short process is over before it could be sampled. */
export const withPeakMemory = async ({ command, args, ...rest }) => {
  const file = join(scratchFolder(), "peak")
  const result = await runOnce({ command: "time", args: ["-q", "-f", "%M", "-o", file, command, ...args], ...rest })
  return { ...result, megabytes: Number(readFileSync(file, "utf8")) / 1024 }
}

/**
 * The programs take turns, so that a slow moment of the machine meets them all. For each it gives the median `millis`,
 * after a first run that is not counted; and the output and peak memory of one more.
 */
export const sideBySide = async (programs, rounds) => {
  const times = programs.map(() => [])
  for (let round = 0; round <= rounds; round++) {
    for (const [index, program] of programs.entries()) times[index].push((await runOnce(program)).seconds * 1000)
  }
  const results = []
  for (const [index, program] of programs.entries()) {
    results.push({ ...(await withPeakMemory(program)), millis: median(times[index].slice(1)) })
  }
  return results
}

export const against = (target, isMet) => `(target: ${target}, ${isMet ? "met" : "NOT MET"})`
