import { join } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import { Predicate } from "effect"
import { load } from "js-yaml"
import { parse, stringify } from "smol-toml"
import type { Launch, Pointing } from "../launch/redirect.ts"
import { fieldsAt, type Surroundings, settingIn } from "../settings/sources.ts"
import { readUserFile } from "../settings/user-files.ts"
import { withFlags } from "../tools.ts"
import { npmSettings } from "./npm-config.ts"

/** The proxy knows each scope's registry, so all scopes get its one address. Each tool has its own way to be told. */

const hasRegistriesTable = ({ tool, environment, projectFolders }: Surroundings): boolean =>
  tool === "pnpm" &&
  projectFolders.some((folder) =>
    settingIn(load, readUserFile(environment, join(folder, "pnpm-workspace.yaml")), "registries"),
  )

/** For pnpm 10, only a hook outranks the `registries` of pnpm-workspace.yaml. */
const pnpmHook = ({ defaults: { npm }, scratch }: Pointing): Environment => ({
  npm_config_global_pnpmfile: scratch.write(
    "pnpmfile.cjs",
    `const proxy = new URL(${JSON.stringify(npm)})
const guarded = ([scope, url]) => [scope, scope === "@jsr" || url.startsWith(proxy.origin + "/") ? url : proxy.href]
const ofNoFile = "sha256-" + require("node:crypto").createHash("sha256").digest("base64")
const updateConfig = (config) => {
  // Any hook makes pnpm write a checksum into the lockfile, which would then not install without Glacis.
  const checksum = config.hooks?.calculatePnpmfileChecksum
  if (checksum) config.hooks.calculatePnpmfileChecksum = () => checksum().then((sum) => (sum === ofNoFile ? undefined : sum))
  return { ...config, registries: Object.fromEntries(Object.entries(config.registries).map(guarded)) }
}
module.exports = { hooks: { updateConfig } }
`,
  ),
})

/** Yarn 4 has no variable for `npmScopes`, and loads the plugins that a variable names. */
const yarnPlugin = ({ defaults: { npm }, scratch, surroundings: { environment } }: Pointing): Environment => {
  const plugin = scratch.write(
    "yarn-plugin.cjs",
    `const factory = (require) => {
  const { prototype } = require("@yarnpkg/core").Configuration
  const { get } = prototype
  prototype.get = function (key) {
    const value = get.call(this, key)
    if (key === "npmScopes") for (const scope of value.values()) scope.set("npmRegistryServer", ${JSON.stringify(npm)})
    return value
  }
  return {}
}
module.exports = { name: "glacis", factory }
`,
  )
  return { YARN_PLUGINS: [environment.YARN_PLUGINS, plugin].filter(Boolean).join(";") }
}

/** The file takes the place of the project's, so it holds all else that the project sets. */
const bunConfig = (
  { defaults: { npm }, scratch, surroundings }: Pointing,
  scopes: ReadonlyArray<string>,
): Environment => {
  const { environment, projectFolders } = surroundings
  const own = projectFolders.map((folder) => readUserFile(environment, join(folder, "bunfig.toml"))).find(Boolean)
  const settings = settingIn(parse, own ?? "")
  const install = {
    ...Object.fromEntries(fieldsAt(settings, "install")),
    scopes: Object.fromEntries(scopes.map((scope) => [scope, npm])),
  }
  const path = scratch.write("bunfig.toml", stringify({ ...Object.fromEntries(fieldsAt(settings)), install }))
  return { BUN_OPTIONS: [environment.BUN_OPTIONS, `--config=${path}`].filter(Boolean).join(" ") }
}

export const redirectNpm = (
  pointing: Pointing,
  command: ReadonlyArray<string>,
  scopes: ReadonlyArray<string>,
): Launch => {
  const {
    defaults: { npm },
    surroundings,
  } = pointing
  const { tool } = surroundings
  const variables = Object.fromEntries(scopes.map((scope) => [`npm_config_${scope}:registry`, npm]))
  // One that the command sets already has the proxy's address, and a second flag would make it a list.
  const unset = (keys: ReadonlyArray<string>) =>
    keys.filter((key) => !command.some((word) => word.replace(/^--(config\.)?|=.*/gs, "") === key && word !== key))
  const keys = unset(scopes.map((scope) => `${scope}:registry`))
  if (tool === "pnpm") {
    const hasTable = hasRegistriesTable(surroundings)
    const flags = [...keys, ...unset(hasTable ? ["registry"] : [])].map((key) => `--config.${key}=${npm}`)
    return { command: withFlags(command, flags), variables: { ...variables, ...(hasTable && pnpmHook(pointing)) } }
  }
  if (scopes.length === 0) return { command, variables }
  // A version manager's shell script may drop a variable with such a name.
  const flags = keys.map((key) => `--${key}=${npm}`)
  if (tool === "npm") return { command: withFlags(command, flags), variables }
  const forYarn = tool === "yarn" || tool === "other" ? yarnPlugin(pointing) : {}
  return { command, variables: { ...variables, ...forYarn, ...(tool === "bun" && bunConfig(pointing, scopes)) } }
}

/** Settings that take the very means by which the tool would be pointed at the proxy. */
export const npmObstacles = (surroundings: Surroundings, flags: ReadonlyArray<string>): ReadonlyArray<string> => {
  const { tool, environment, projectFolders } = surroundings
  const settings = npmSettings(environment, projectFolders)
  const barsHook = ["global-pnpmfile", "ignore-pnpmfile"].some(
    (name) => flags.includes(`--${name}`) || settings.has(name) || settings.has(name.replace("-", "_")),
  )
  return [
    barsHook &&
      hasRegistriesTable(surroundings) &&
      "with these pnpmfile settings, the `registries` of pnpm-workspace.yaml stay in force. Move them to .npmrc",
    tool === "bun" &&
      flags.some((flag) => flag === "--config" || flag === "-c") &&
      "the registries in bun's --config are not read. Put them in bunfig.toml",
  ].filter(Predicate.isString)
}
