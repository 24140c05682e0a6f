import { against, glacisAt, runOnce, sideBySide } from "../processes.js"
import { scratchFolder } from "../support.js"

const mostTimesNode = 2.5

export default async (report) => {
  const home = scratchFolder()
  const version = glacisAt(home, ["--version"])
  const hook = { ...glacisAt(home, ["agent-bridge"]), input: JSON.stringify({ tool_input: { command: "ls -la" } }) }
  report("--version, with no code cache yet", `${((await runOnce(version)).seconds * 1000).toFixed(0)} ms`)

  const [node, ...ours] = await sideBySide([{ command: process.execPath, args: ["-e", "0"] }, version, hook], 41)
  report("node -e 0", `${node.millis.toFixed(0)} ms`)
  for (const [index, label] of ["--version", "the agent hook on `ls -la`"].entries()) {
    const { millis, code, stderr } = ours[index]
    if (code !== 0) throw new Error(`${label} failed: ${stderr}`)
    const ratio = millis / node.millis
    report(
      label,
      `${millis.toFixed(0)} ms, ${ratio.toFixed(2)} × Node ${against(mostTimesNode, ratio <= mostTimesNode)}`,
    )
  }
}
