import { existsSync } from "node:fs"
import { join } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import { dump, load } from "js-yaml"
import { fieldsAt, settingIn } from "../settings/sources.ts"
import { homeOf, readUserFile } from "../settings/user-files.ts"
import { namesIn, type Renewal, type Renewer } from "./renewal.ts"

/** Also for the package manager that prepares a dependency from git. */
const withoutScripts = { npm_config_ignore_scripts: "true", YARN_ENABLE_SCRIPTS: "0", YARN_IGNORE_SCRIPTS: undefined }

export const npm: Renewer = {
  program: "npm",
  *commands(renewal) {
    // Left to itself, npm rewrites the whole file in its newest format.
    const present = /"lockfileVersion"\s*:\s*(\d)/.exec(renewal.readLockfile())?.[1] ?? "1"
    // The first format predates overrides. The second holds it whole, so that npm 6 can still read the file.
    const format = present === "1" && renewal.changes.some(({ kind }) => kind === "override") ? "2" : present
    const flags = ["--package-lock-only", "--ignore-scripts", "--no-audit", "--no-fund", `--lockfile-version=${format}`]
    yield { command: ["npm", "update", ...flags, "--", ...namesIn(renewal.changes)], variables: withoutScripts }
  },
  byHand: ({ name, to, kind }) => (kind === "upgrade" ? ["npm", "install", `${name}@${to}`] : ["npm", "update", name]),
}

export const pnpm: Renewer = {
  program: "pnpm",
  *commands(renewal) {
    // A lockfile that records the project's hooks is out of date without them, so there they have to run.
    const needsHooks = /^pnpmfileChecksum:/m.test(renewal.readLockfile())
    const hasHooks = ["cjs", "mjs"].some((ending) => existsSync(join(renewal.folder, `.pnpmfile.${ending}`)))
    const flags = ["--lockfile-only", "--ignore-scripts", ...(hasHooks && !needsHooks ? ["--ignore-pnpmfile"] : [])]
    const everywhere = existsSync(join(renewal.folder, "pnpm-workspace.yaml")) ? ["--recursive"] : []
    yield {
      command: ["pnpm", "update", ...everywhere, "--no-save", ...flags, "--", ...namesIn(renewal.changes)],
      // pnpm 12 would first look up every locked version, and the proxy leaves out those that are to go.
      variables: { ...withoutScripts, pnpm_config_trust_lockfile: "true" },
    }
  },
  byHand: ({ name, to, kind }) => ["pnpm", "update", "--recursive", kind === "upgrade" ? `${name}@${to}` : name],
}

export const yarnClassic: Renewer = {
  program: "yarn",
  // Yarn 1 cannot write its lockfile without installing, so it installs into a folder that is thrown away.
  commands: ({ scratch }) => [
    {
      command: [
        ...["yarn", "install", "--ignore-scripts", "--ignore-engines", "--non-interactive", "--no-bin-links"],
        ...["--production=false", "--modules-folder", join(scratch.folder, "node_modules")],
        ...["--cache-folder", join(scratch.folder, "cache")],
      ],
      variables: { npm_config_ignore_scripts: "true", YARN_IGNORE_PATH: "1" },
    },
  ],
  byHand: ({ name, to, kind }) => (kind === "upgrade" ? ["yarn", "upgrade", `${name}@${to}`] : ["yarn", "upgrade"]),
}

/** Yarn has no switch for plugins, so it gets a copy of the user's and the project's settings without them. */
const withoutPlugins = ({ folder, scratch }: Renewal): Environment => {
  const settings = [homeOf(process.env), folder].flatMap((each) =>
    fieldsAt(settingIn(load, readUserFile(process.env, join(each, ".yarnrc.yml")))),
  )
  if (!settings.some(([key]) => key === "plugins")) return {}
  const copy = scratch.write("yarnrc.yml", dump(Object.fromEntries(settings.filter(([key]) => key !== "plugins"))))
  // Yarn joins this name to each folder in which it looks for settings.
  return { YARN_RC_FILENAME: "../".repeat(folder.split("/").length + 8) + copy, YARN_ENABLE_STRICT_SETTINGS: "0" }
}

export const yarnBerry: Renewer = {
  program: "yarn",
  commands: (renewal) => [
    {
      command: ["yarn", "install", "--mode=update-lockfile"],
      variables: {
        ...withoutScripts,
        ...withoutPlugins(renewal),
        YARN_ENABLE_IMMUTABLE_INSTALLS: "0",
        // Neither a cache in the project nor the state of its install is to change.
        YARN_ENABLE_GLOBAL_CACHE: "1",
        YARN_INSTALL_STATE_PATH: join(renewal.scratch.folder, "install-state.gz"),
      },
    },
  ],
  byHand: ({ name, to, kind }) => (kind === "upgrade" ? ["yarn", "up", `${name}@${to}`] : ["yarn", "up", "-R", name]),
}
