// Brings a checkout to where it can run: installs what is missing, and builds what is out of date.
import { execFileSync } from "node:child_process"
import { readdirSync, statSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"

const root = fileURLToPath(new URL("..", import.meta.url))
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0
const run = (command, ...args) => execFileSync(command, args, { cwd: root, stdio: ["ignore", 2, 2] })

if (
  changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json") ||
  changedAt("node_modules/rolldown") === 0
) {
  run(
    "npm",
    "install",
    "--include=dev",
    "--ignore-scripts",
    "--no-audit",
    "--no-save",
    "--global=false",
    "--dry-run=false",
  )
}

const sources = readdirSync(join(root, "packages"), { recursive: true })
  .filter((path) => !/node_modules|\.test\.ts$/.test(path))
  .map((path) => join("packages", path))

const scripts = readdirSync(join(root, "scripts"), { recursive: true }).map((path) => join("scripts", path))

const buildIfStale = (script, output, inputs) => {
  const builtAt = changedAt(output)
  if ([...inputs, ...scripts].some((path) => changedAt(path) > builtAt)) run(process.execPath, script)
}

// The console takes only types from the server, so neither build depends on the other's sources.
const isConsole = (path) => path.startsWith(join("packages", "console"))
const serverSources = sources.filter((path) => !isConsole(path))
buildIfStale("scripts/build.js", "dist/glacis.js", [...serverSources, "package.json", "package-lock.json"])
buildIfStale("scripts/build-console.js", "dist/console/index.html", [...sources.filter(isConsole), "package-lock.json"])
