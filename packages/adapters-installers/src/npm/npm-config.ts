import { dirname, join } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import { parse } from "ini"
import { defaultUrl } from "registry-url"
import { homeOf, readUserFile } from "../settings/user-files.ts"

export const expandVariables = (environment: Environment, text: string): string =>
  text.replace(/\$\{(\w+)(?:\?|:?-([^}]*))?\}/g, (_, name: string, fallback = "") => environment[name] ?? fallback)

const fromVariables = (environment: Environment): ReadonlyMap<string, string> =>
  new Map(
    Object.entries(environment).flatMap(([name, value]) => {
      const key = /^npm_config_(.+)/i.exec(name)?.[1]
      return key && value ? [[key.startsWith("//") ? key : key.toLowerCase(), value]] : []
    }),
  )

export const userNpmrcPath = (environment: Environment): string =>
  fromVariables(environment).get("userconfig") ?? join(homeOf(environment), ".npmrc")

/** npm's settings: the machine's, then the user's, those of the folders from the farthest in, and the variables. */
export const npmSettings = (environment: Environment, folders: ReadonlyArray<string>): ReadonlyMap<string, string> => {
  const variables = fromVariables(environment)
  const paths = [
    variables.get("globalconfig") ?? join(dirname(process.execPath), "../etc/npmrc"),
    userNpmrcPath(environment),
    ...folders.toReversed().map((folder) => join(folder, ".npmrc")),
  ]
  const written = paths
    .flatMap((path) => Object.entries(parse(readUserFile(environment, path))))
    .map(([key, value]) => [key, expandVariables(environment, String(value))] as const)
  return new Map([["registry", defaultUrl], ...written, ...variables])
}

/** A project's `.npmrc` is left out: what is scanned must not choose its own witness. */
export const usersNpmRegistry = (environment: Environment): string | undefined =>
  npmSettings(environment, []).get("registry")

/** The registries that npm's settings give scopes, by `@scope`. */
export const npmScopes = (settings: ReadonlyMap<string, string>): ReadonlyMap<string, string> =>
  new Map(
    [...settings].flatMap(([key, url]) => (/^@.+:registry$/.test(key) ? [[key.replace(/:registry$/, ""), url]] : [])),
  )

/** npm keeps a credential under the registry's address without its scheme, or under any start of that. */
export const npmCredentials = (settings: ReadonlyMap<string, string>, { host, pathname }: URL) => {
  const address = `//${host}${pathname.replace(/\/?$/, "/")}`
  const of = (kind: string): string | undefined =>
    [...settings]
      .filter(([key]) => key.endsWith(`:${kind}`) && address.startsWith(key.replace(/\/?:\w+$/, "/")))
      .sort(([a], [b]) => b.length - a.length)[0]?.[1]
  const decoded = (kind: string): string => Buffer.from(of(kind) ?? "", "base64").toString()
  const [user = "", ...password] = (decoded("_auth") || `${of("username") ?? ""}:${decoded("_password")}`).split(":")
  return { token: of("_authToken") || undefined, user, password: password.join(":") }
}
