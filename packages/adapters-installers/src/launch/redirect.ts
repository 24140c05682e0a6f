import { ProxiedEcosystem } from "@glacis/domain/firewall/proxy/ecosystems"
import type { Environment } from "@glacis/domain/kernel/environment"
import type { Surroundings } from "../settings/sources.ts"
import type { ProxyAddresses } from "./proxy-addresses.ts"
import type { Scratch } from "./scratch.ts"

/** What it takes to point one tool at the proxy. */
export interface Pointing extends ProxyAddresses {
  readonly surroundings: Surroundings
  readonly scratch: Scratch
}

/** How the tool is started. An undefined variable is removed. */
export interface Launch {
  readonly command: ReadonlyArray<string>
  readonly variables: Environment
}

const variablesFor: Readonly<Record<ProxiedEcosystem, (address: string, environment: Environment) => Environment>> = {
  npm: (npm, environment) => ({
    npm_config_registry: npm,
    NPM_CONFIG_REGISTRY: npm,
    pnpm_config_registry: npm,
    YARN_REGISTRY: npm,
    YARN_NPM_REGISTRY_SERVER: npm,
    YARN_UNSAFE_HTTP_WHITELIST: [environment.YARN_UNSAFE_HTTP_WHITELIST, "127.0.0.1"].filter(Boolean).join(","),
    BUN_CONFIG_REGISTRY: npm,
    // Bun would go by a listing for five minutes, whatever its headers say.
    BUN_MANIFEST_CACHE: "0",
  }),
  PyPI: (pypi) => ({
    PIP_INDEX_URL: pypi,
    // uv would write UV_DEFAULT_INDEX into pyproject.toml.
    UV_INDEX_URL: pypi,
    UV_DEFAULT_INDEX: undefined,
  }),
}

/** Every tool's variables are set, because an install script or a Makefile may start any of them. */
export const defaultVariables = ({ defaults, surroundings: { environment } }: Pointing): Environment => {
  const direct = [environment.no_proxy ?? environment.NO_PROXY, "127.0.0.1"].filter(Boolean).join(",")
  const variables = ProxiedEcosystem.literals.flatMap((ecosystem) =>
    Object.entries(variablesFor[ecosystem](defaults[ecosystem], environment)),
  )
  return { ...Object.fromEntries(variables), NO_PROXY: direct, no_proxy: direct }
}
