import { spawn } from "node:child_process"
import { constants } from "node:os"
import { npmPath, pypiPath } from "@glacis/adapters-http/firewall/proxy/paths"
import { Effect } from "effect"
import { CommandFailed } from "../../terminal/output.ts"
import type { Environment } from "../../wiring/settings.ts"
import { relaySignals } from "./signals.ts"

/** Every tool's variables are set, because an install script or a Makefile may start any of them. */
export const pointedAt = (origin: string, environment: Environment, leaveUv: boolean): Environment => {
  const [npm, pypi] = [origin + npmPath, origin + pypiPath]
  const direct = [environment.no_proxy ?? environment.NO_PROXY, "127.0.0.1"].filter(Boolean).join(",")
  const ours: Environment = {
    npm_config_registry: npm,
    NPM_CONFIG_REGISTRY: npm,
    pnpm_config_registry: npm,
    YARN_REGISTRY: npm,
    YARN_NPM_REGISTRY_SERVER: npm,
    YARN_UNSAFE_HTTP_WHITELIST: [environment.YARN_UNSAFE_HTTP_WHITELIST, "127.0.0.1"].filter(Boolean).join(","),
    BUN_CONFIG_REGISTRY: npm,
    // Bun would go by a listing for five minutes, whatever its headers say.
    BUN_MANIFEST_CACHE: "0",
    PIP_INDEX_URL: pypi,
    // uv would write UV_DEFAULT_INDEX into pyproject.toml.
    ...(!leaveUv && { UV_INDEX_URL: pypi, UV_DEFAULT_INDEX: undefined }),
    NO_PROXY: direct,
    no_proxy: direct,
  }
  return { ...environment, ...ours }
}

/** Gives the exit code that a shell would. A signal goes to the child, which decides when to end. */
export const runChild = ([program = "", ...args]: ReadonlyArray<string>, env: Environment) =>
  Effect.callback<number, CommandFailed>((resume) => {
    const child = spawn(program, args, { env, stdio: "inherit" })
    relaySignals(child)
    child.once("error", ({ message }) => {
      const detail = message.endsWith("ENOENT") ? `There is no command ${program}` : `Cannot run ${program}: ${message}`
      resume(Effect.fail(new CommandFailed({ detail })))
    })
    child.once("exit", (code, signal) => resume(Effect.succeed(code ?? 128 + (signal ? constants.signals[signal] : 0))))
  })
