import { parse } from "ini"
import {
  type Access,
  type NamedRegistry,
  plainAddress,
  type Source,
  type Surroundings,
  textAt,
  withLogin,
} from "../settings/sources.ts"
import { readUserFile } from "../settings/user-files.ts"
import { expandVariables, npmCredentials, npmSettings, userNpmrcPath } from "./npm-config.ts"
import { type Declared, declaredFor } from "./npm-declared.ts"

/** A credential goes only to the registry that it was written beside. */
export const npmAccess = (
  { environment, projectFolders }: Surroundings,
  declared: Pick<Declared, "token" | "login"> & { readonly written: string },
): Access => {
  const expanded = (text: string | undefined) => text && expandVariables(environment, text)
  const url = expandVariables(environment, declared.written)
  const address = URL.parse(url)
  if (address === null) return { url }
  const inNpmrc = npmCredentials(npmSettings(environment, projectFolders), address)
  const [token, login] = [expanded(declared.token), expanded(declared.login)]
  if (token) return { url, token }
  if (!login) return { url: inNpmrc.user ? withLogin(url, inNpmrc.user, inNpmrc.password) : url, token: inNpmrc.token }
  const [user, ...password] = (login.includes(":") ? login : Buffer.from(login, "base64").toString()).split(":")
  return { url: withLogin(url, user, password.join(":")) }
}

const inNpmSettings = ({ environment, projectFolders }: Surroundings): ReadonlyArray<Declared> => {
  const userFile = userNpmrcPath(environment)
  const usersOwn = parse(readUserFile(environment, userFile))
  return [...npmSettings(environment, projectFolders)].flatMap(([key, url]) => {
    const match = /^(?:(@.+):)?registry$/.exec(key)
    const spelt = textAt(usersOwn, key) ?? ""
    const origin =
      expandVariables(environment, spelt) === url
        ? { place: userFile, written: spelt }
        : { place: "npm's configuration", written: url }
    return match === null ? [] : [{ ...origin, scope: match[1] }]
  })
}

const registriesOf = (surroundings: Surroundings): ReadonlyArray<NamedRegistry> => {
  const [own, npm] = [declaredFor(surroundings), inNpmSettings(surroundings)]
  const all = surroundings.tool === "other" ? [...npm, ...own] : [...own, ...npm]
  return all.flatMap(({ written, place, scope, token, login }) =>
    written ? [{ ecosystem: "npm", written, place, scope, ...npmAccess(surroundings, { written, token, login }) }] : [],
  )
}

/** Where two settings name the same scope, the stronger counts. */
export const byScope = (registries: ReadonlyArray<NamedRegistry>): ReadonlyMap<string, NamedRegistry> =>
  new Map(registries.toReversed().flatMap((registry) => (registry.scope ? [[registry.scope, registry] as const] : [])))

export const scopeRegistries = (surroundings: Surroundings): ReadonlyMap<string, Access> =>
  byScope(registriesOf(surroundings))

/** The default registry, if a project's own settings name one that the user's do not. */
export const projectsRegistry = (surroundings: Surroundings): Access | undefined => {
  const defaultsOf = (projectFolders: ReadonlyArray<string>) =>
    registriesOf({ ...surroundings, projectFolders }).filter(({ scope }) => scope === undefined)
  const usersOwn = new Set(defaultsOf([]).map(({ url }) => plainAddress(url)))
  return defaultsOf(surroundings.projectFolders).find(({ url }) => !usersOwn.has(plainAddress(url)))
}

export const npmSource = (surroundings: Surroundings): Source => {
  const all = registriesOf(surroundings)
  const main = all.find(({ scope }) => scope === undefined)
  // One tool has one default. Where any tool may ask, each keeps its own.
  const further = all.filter((each) => each.scope !== undefined || (surroundings.tool === "other" && each !== main))
  return { main, further, unguardable: [] }
}
