// Serves the console with hot reload, and rebuilds and restarts the server whenever its code changes.
import { spawn } from "node:child_process"
import { once } from "node:events"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { createServer } from "vite"

const root = fileURLToPath(new URL("..", import.meta.url))
const packages = join(root, "packages")
const consoleFolder = join(packages, "console")

const env = { GLACIS_OFFLINE: "true", GLACIS_PORT: "8787", ...process.env }
const node = (...args) => spawn(process.execPath, args, { cwd: root, env, stdio: "inherit" })

let server

const stopServer = async () => {
  if (server?.kill()) await once(server, "exit")
}

// The build replaces files that a running server loads later, so the server stops first.
const restartServer = async () => {
  await stopServer()
  const [code] = await once(node("scripts/build.js"), "exit")
  if (code === 0) server = node("dist/glacis.js", "serve", "--sample", "--data-dir", ".dev")
}

let latestRestart = restartServer()
let isQueued = false

/** Changes that arrive during a restart share the next one. */
const queueRestart = () => {
  if (isQueued) return
  isQueued = true
  latestRestart = latestRestart.then(() => {
    isQueued = false
    return restartServer()
  })
}

const vite = await createServer({
  root: consoleFolder,
  configFile: false,
  clearScreen: false,
  cacheDir: join(root, "node_modules/.vite"),
  server: { host: "127.0.0.1", proxy: { "^/api/": `http://127.0.0.1:${env.GLACIS_PORT}` } },
})
vite.watcher.add(packages).on("all", (_event, path) => {
  if (!path.startsWith(consoleFolder) && /(?<!\.test)\.ts$/.test(path)) queueRestart()
})
await vite.listen()
vite.printUrls()

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => latestRestart.then(stopServer).then(() => process.exit()))
}
