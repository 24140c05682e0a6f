import { join } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import { expandVariables } from "../npm/npm-config.ts"
import { isRemote, type NamedRegistry, withLogin } from "../settings/sources.ts"
import { homeOf, readUserFile } from "../settings/user-files.ts"

/** pip, uv and Poetry all fall back on `.netrc`. */
const netrcLogin = (environment: Environment, address: string): string => {
  const text = readUserFile(environment, environment.NETRC || join(homeOf(environment), ".netrc"))
  const entries = text.replace(/^\s*#.*/gm, "").split(/(?:^|\s)(?=machine\s|default\s)/)
  const field = (entry: string, name: string) => new RegExp(`(?:^|\\s)${name}\\s+"?([^\\s"]+)`).exec(entry)?.[1]
  const own = entries.find((entry) => field(entry, "machine") === URL.parse(address)?.hostname) ?? ""
  return withLogin(address, field(own, "login"), field(own, "password"))
}

export interface Login {
  readonly user?: string | undefined
  readonly password?: string | undefined
}

/** The pair of variables that holds the login of an index with this name. */
export const loginInVariables = (environment: Environment, prefix: string, name: string): Login => {
  const stem = `${prefix}_${name.toUpperCase().replace(/\W/g, "_")}`
  return { user: environment[`${stem}_USERNAME`], password: environment[`${stem}_PASSWORD`] }
}

export const pythonIndex = (
  environment: Environment,
  place: string,
  written: string,
  { user, password }: Login = {},
): NamedRegistry => ({
  ecosystem: "PyPI",
  place,
  written,
  url: netrcLogin(environment, withLogin(expandVariables(environment, written), user, password)),
})

export const wordsIn = (text: string | undefined): ReadonlyArray<string> => text?.split(/\s+/).filter(Boolean) ?? []

/** A folder of wheels is the user's own. A page of links is a download that no index describes. */
export const linkPages = (place: string, addresses: ReadonlyArray<string>): ReadonlyArray<string> =>
  addresses.some(isRemote) ? [`${place} sets find-links to a web page, which is no index`] : []
