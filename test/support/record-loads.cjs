// Preloaded into a command, this writes down what it loaded: its own chunks, and Node's modules as `node:name`.
const { writeFileSync } = require("node:fs")
const vm = require("node:vm")

const chunks = []
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options)
    if (options?.filename) chunks.push({ name: options.filename.slice("glacis:".length).replaceAll(":", "/") })
    if (options?.cachedData && !this.cachedDataRejected) chunks.at(-1).isCached = true
  }
}

const atStart = process.moduleLoadList.length
process.on("exit", () => {
  const builtins = process.moduleLoadList.slice(atStart).flatMap((line) => /^NativeModule (\w+)$/.exec(line)?.[1] ?? [])
  if (!require("node:worker_threads").isMainThread) return
  const loaded = [...chunks.map(({ name }) => name), ...builtins.map((name) => `node:${name}`)]
  const compiled = chunks.flatMap(({ name, isCached }) => (isCached ? [] : name))
  writeFileSync(process.env.LOADED_CODE, JSON.stringify({ loaded, compiled }))
})
