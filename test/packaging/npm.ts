import { execFileSync } from "node:child_process"

// Without the variables of the `npm run` that started this test, as in a user's shell.
export const shellEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|command|config_local)/.test(name)),
)

export const npm = (cwd, ...args) =>
  execFileSync("npm", args, { cwd, env: shellEnvironment, encoding: "utf8", stdio: "pipe" })
