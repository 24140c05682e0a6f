// actionlint reads only workflows. This prints one that uses the action, and has the action's own steps as a job.
import { readFileSync } from "node:fs"
import { dump, load } from "js-yaml"

const { inputs, outputs, runs } = load(readFileSync("action.yml", "utf8"))
const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]))
const onLinux = { "runs-on": "ubuntu-24.04" }

console.log(
  dump({
    on: { workflow_call: { inputs: mapValues(inputs, () => ({ type: "string" })) } },
    jobs: {
      use: { ...onLinux, steps: [{ uses: "./", with: mapValues(inputs, () => "text") }] },
      steps: { ...onLinux, outputs: mapValues(outputs, ({ value }) => value), steps: runs.steps },
    },
  }),
)
