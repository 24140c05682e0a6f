import { type ChildProcess, spawn } from "node:child_process"

const passedOn = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const

/**
 * A terminal or a CI runner signals the whole process group, the child included, and on a second signal a tool gives
 * up its rollback. Node does not tell whom a signal was for. So a `cat` sits in the group: if it lives to the end
 * of its input, the signal was for this process alone.
 */
const startWitness = () => {
  const witness = spawn("cat", { cwd: "/", stdio: ["pipe", "pipe", "ignore"] })
  witness.stdin.on("error", () => undefined)
  const wasSignalled = new Promise<boolean>((resolve) => {
    witness.once("error", () => resolve(false))
    witness.once("exit", (_, signal) => resolve(signal !== null))
  })
  return () => {
    witness.stdin.end()
    return wasSignalled
  }
}

/** Sees that the child gets each signal once. */
export const relaySignals = (child: ChildProcess): void => {
  let dismissWitness: ReturnType<typeof startWitness> | undefined = startWitness()
  child.once("close", () => {
    void dismissWitness?.()
    dismissWitness = undefined
  })
  for (const signal of passedOn) {
    process.on(signal, async () => {
      if (dismissWitness === undefined) return
      const reachedChild = dismissWitness()
      dismissWitness = startWitness()
      if (!(await reachedChild)) child.kill(signal)
    })
  }
}
