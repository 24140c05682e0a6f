import { Script } from "node:vm"
import { brief } from "./mutate.ts"

/** Processor time, which a busy machine does not stretch. Honest inputs of these sizes take milliseconds. */
const patienceMicros = 1_000_000
const mostFaults = 3

const call = new Script("globalThis.fuzzed()")

/** Gives the inputs on which a check throws or hangs. A script's timeout stops even a regular expression. */
export const faultsOf = (inputs, check) => {
  const faults = []
  for (const input of inputs) {
    globalThis.fuzzed = () => check(input)
    const before = process.cpuUsage()
    try {
      call.runInThisContext({ timeout: 15_000, displayErrors: false })
      if (process.cpuUsage(before).user > patienceMicros) throw new Error("hangs")
    } catch (error) {
      if (faults.push(`${error.message.slice(0, 200)} on ${brief(input)}`) === mostFaults) break
    }
  }
  return faults
}

/** For a check that gives a promise. Nothing can stop that, so only the test's own time-out ends a real hang. */
export const faultsOfAsync = async (inputs, check) => {
  const faults = []
  for (const input of inputs) {
    const before = process.cpuUsage()
    try {
      await check(input)
      if (process.cpuUsage(before).user > patienceMicros) throw new Error("hangs")
    } catch (error) {
      if (faults.push(`${error.message.slice(0, 200)} on ${brief(input)}`) === mostFaults) break
    }
  }
  return faults
}

/** A frame of a trace, or the words in which the runtime reports a slip of ours. */
export const crashWords =
  /\bat \S+ \(\S+:\d+:\d+\)|node_modules\/effect|Cannot read propert|is not (a function|iterable)|call stack size/

/** The database is up, so a reply that blames it means that a statement choked on the input. */
export const isFault = ({ status, text }) =>
  status === 500 || crashWords.test(text) || /database is unavailable|Internal server error/.test(text)
