import { execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { dirname, join, resolve } from "node:path"
import { scratchFolder } from "../support/database.ts"

const tools = (...path) => resolve("test/installers/tools/node_modules", ...path)

/** npm installs only the build for this platform. */
const nativeBuild = (scope, path) => tools(scope, readdirSync(tools(scope))[0], path)

const programs = {
  glacis: resolve("dist/glacis.js"),
  pnpm: tools("pnpm/bin/pnpm.cjs"),
  yarn: tools("yarn/bin/yarn.js"),
  bun: nativeBuild("@oven", "bin/bun"),
  // Past any version manager's shim, which would not find its own files under another home.
  python3: execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim(),
}

export const pnpm12 = { pnpm: nativeBuild("@pnpm", "pnpm") }
export const yarn4 = { yarn: tools("@yarnpkg/cli-dist/bin/yarn.js") }

/** Every tool runs install scripts, contacts no host of its own accord, and does not retry. */
const habits = {
  GLACIS_OFFLINE: "true",
  NO_COLOR: "1",
  npm_config_update_notifier: "false",
  pnpm_config_update_notifier: "false",
  npm_config_audit: "false",
  npm_config_fetch_retries: "0",
  YARN_ENABLE_TELEMETRY: "0",
  YARN_ENABLE_SCRIPTS: "1",
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
  PIP_ROOT_USER_ACTION: "ignore",
  UV_PYTHON_DOWNLOADS: "never",
}

/** Each tool's settings for a registry, as the manual gives them. */
export const settingsFor = ({ npm, pypi, key }) => {
  const index = key ? pypi.replace("//", `//glacis:${key}@`) : pypi
  const token = key ? `${npm.replace("http:", "")}:_authToken=${key}\n` : ""
  return {
    ".npmrc": `registry=${npm}\n${token}${key ? "always-auth=true\n" : ""}`,
    ".yarnrc": `registry "${npm}"\ndisable-self-update-check true\n`,
    ".yarnrc.yml": [
      `npmRegistryServer: "${npm}"`,
      "unsafeHttpWhitelist: [127.0.0.1]",
      ...(key ? [`npmAuthToken: ${key}`, "npmAlwaysAuth: true"] : []),
      "",
    ].join("\n"),
    ".config/pip/pip.conf": `[global]\nindex-url = ${index}\n`,
    ".config/uv/uv.toml": `index-url = "${index}"\n`,
  }
}

/** A user with a home of their own, so with cold caches, and a project that holds `files`. */
export const machine = ({ home = {}, files = {}, variables = {}, links = {} }) => {
  const [HOME, MARKS, bin, project] = [scratchFolder(home), scratchFolder(), scratchFolder(), scratchFolder(files)]
  // As root, Yarn 1 would keep one cache for all.
  const XDG_CACHE_HOME = join(variables.HOME ?? HOME, ".cache")
  for (const [name, path] of Object.entries({ ...programs, ...links })) symlinkSync(path, join(bin, name))
  const env = {
    ...habits,
    HOME,
    XDG_CACHE_HOME,
    MARKS,
    TMPDIR: scratchFolder(),
    PATH: `${bin}:${process.env.PATH}`,
    ...variables,
  }

  const start = (line, options) => {
    const stdio = ["ignore", "pipe", "pipe"]
    const child = spawn("sh", ["-c", `exec ${line}`], { cwd: project, env, stdio, ...options })
    let output = ""
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        output += text
      })
    }
    return { child, output: () => output, ended: once(child, "close").then(([code]) => ({ code, output })) }
  }
  const run = (line) => start(line).ended

  return {
    home: HOME,
    start,
    run,
    succeed: async (line) => {
      const { code, output } = await run(line)
      if (code !== 0) throw new Error(`${line} exited with ${code}:\n${output}`)
      return output
    },
    read: (path) => readFileSync(resolve(project, path), "utf8"),
    write: (path, text) => {
      mkdirSync(dirname(resolve(project, path)), { recursive: true })
      writeFileSync(resolve(project, path), text)
    },
    /** The releases whose install code has run since the last look. */
    ran: () => {
      const marks = readdirSync(MARKS)
      for (const mark of marks) rmSync(join(MARKS, mark))
      return marks
    },
    /** Another project of the same user, whose caches are warm. */
    again: (next) => machine({ ...next, variables: { ...variables, HOME: env.HOME } }),
  }
}
