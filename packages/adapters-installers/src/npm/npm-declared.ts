import { join } from "node:path"
import { load } from "js-yaml"
import { parse as parseToml } from "smol-toml"
import { fieldsAt, plainAddress, type Surroundings, settingIn, textAt } from "../settings/sources.ts"
import { configHome, homeOf, readUserFile } from "../settings/user-files.ts"

/** A registry as a tool's own file gives it, with its variables still in place. */
export interface Declared {
  readonly place: string
  /** Undefined for the default registry. */
  readonly scope?: string | undefined
  readonly written: string | undefined
  readonly token?: string | undefined
  /** As `user:password`. */
  readonly login?: string | undefined
}

const asScope = (name: string): string => name.replace(/^@?/, "@")

/** Those that hold anything, strongest first. Most do not exist, and then no parser need be loaded. */
const filesOf = ({ environment, projectFolders }: Surroundings, name: string, ...usersOwn: ReadonlyArray<string>) =>
  [...projectFolders.map((folder) => join(folder, name)), ...usersOwn]
    .map((place) => ({
      place,
      text: readUserFile(environment, place),
    }))
    .filter(({ text }) => text !== "")

const byPnpm = (surroundings: Surroundings): ReadonlyArray<Declared> => [
  { place: "pnpm_config_registry", written: surroundings.environment.pnpm_config_registry },
  ...filesOf(
    surroundings,
    "pnpm-workspace.yaml",
    join(configHome(surroundings.environment), "pnpm/config.yaml"),
  ).flatMap(({ place, text }) => {
    const settings = settingIn(load, text)
    return [...fieldsAt(settings, "registries"), ...fieldsAt(settings)].flatMap(([key, value]) => {
      const match = /^(?:default|registry|(@[^:]+)(?::registry)?)$/.exec(key)
      return match === null ? [] : [{ place, scope: match[1], written: textAt(value) }]
    })
  }),
]

const byBun = (surroundings: Surroundings): ReadonlyArray<Declared> => {
  const { environment } = surroundings
  const usersOwn = [configHome(environment), homeOf(environment)].map((folder) => join(folder, ".bunfig.toml"))
  const inFiles = filesOf(surroundings, "bunfig.toml", ...usersOwn).flatMap(({ place, text }) => {
    const install = settingIn(parseToml, text, "install")
    const read = (value: unknown, scope?: string): Declared => {
      // Bun also takes a variable without braces.
      const secret = (name: string) => textAt(value, name)?.replace(/^\$(\w+)$/, (_, variable) => `\${${variable}}`)
      const login = secret("username") && `${secret("username")}:${secret("password") ?? ""}`
      return { place, scope, written: textAt(value, "url") ?? textAt(value), token: secret("token"), login }
    }
    return fieldsAt(install)
      .flatMap(([key, value]) => (key === "registry" ? [read(value)] : []))
      .concat(fieldsAt(install, "scopes").map(([scope, value]) => read(value, asScope(scope))))
  })
  return [{ place: "BUN_CONFIG_REGISTRY", written: environment.BUN_CONFIG_REGISTRY }, ...inFiles]
}

const byYarn4 = (surroundings: Surroundings): ReadonlyArray<Declared> => {
  const { environment } = surroundings
  const files = filesOf(surroundings, ".yarnrc.yml", join(homeOf(environment), ".yarnrc.yml")).map(
    ({ place, text }) => ({ place, settings: settingIn(load, text) }),
  )
  const variables = {
    npmRegistryServer: environment.YARN_NPM_REGISTRY_SERVER,
    npmAuthToken: environment.YARN_NPM_AUTH_TOKEN,
    npmAuthIdent: environment.YARN_NPM_AUTH_IDENT,
  }
  const all = [{ place: "YARN_NPM_REGISTRY_SERVER", settings: variables }, ...files]
  const hostPart = (address: string): string => plainAddress(address).replace(/^https?:/, "")

  /** Yarn merges its files field by field, so a project can name a registry and the user its token. */
  const merged = (tables: ReadonlyArray<{ place: string; settings: unknown }>, scope?: string): Declared => {
    const naming = tables.find(({ settings }) => textAt(settings, "npmRegistryServer"))
    const written = textAt(naming?.settings, "npmRegistryServer")
    const ofRegistry = files
      .flatMap(({ settings }) => fieldsAt(settings, "npmRegistries"))
      .flatMap(([address, settings]) => (hostPart(address) === hostPart(written ?? "") ? [settings] : []))
    const own = tables.map(({ settings }) => settings)
    const secret = (name: string) =>
      (scope === undefined ? [...ofRegistry, ...own] : [...own, ...ofRegistry])
        .map((settings) => textAt(settings, name))
        .find(Boolean)
    return { place: naming?.place ?? "", scope, written, token: secret("npmAuthToken"), login: secret("npmAuthIdent") }
  }
  const scoped = files.flatMap(({ place, settings }) =>
    fieldsAt(settings, "npmScopes").map(([scope, own]) => ({ place, scope: asScope(scope), settings: own })),
  )
  return [
    merged(all),
    ...[...new Set(scoped.map(({ scope }) => scope))].map((scope) => {
      const tables = scoped.filter((table) => table.scope === scope)
      const declared = merged(tables, scope)
      // A scope without a server goes to Yarn's own, whatever the default registry is.
      return declared.written === undefined
        ? { ...declared, place: tables[0]?.place ?? "", written: "https://registry.yarnpkg.com" }
        : declared
    }),
  ]
}

const byYarn1 = (surroundings: Surroundings): ReadonlyArray<Declared> => [
  { place: "YARN_REGISTRY", written: surroundings.environment.YARN_REGISTRY },
  ...filesOf(surroundings, ".yarnrc", join(homeOf(surroundings.environment), ".yarnrc")).flatMap(({ place, text }) =>
    Array.from(text.matchAll(/^"?(?:(@[^:\s]+):)?registry"? +"?([^"\s]+)/gm), ([, scope, written]) => ({
      place,
      scope,
      written,
    })),
  ),
]

/** What the tools with files of their own declare there, strongest first. All but Yarn 4 fall back on `.npmrc`. */
export const declaredFor = (surroundings: Surroundings): ReadonlyArray<Declared> => {
  const readers = [
    ["pnpm", byPnpm],
    ["yarn", byYarn4],
    ["yarn", byYarn1],
    ["bun", byBun],
  ] as const
  return readers.flatMap(([tool, read]) => ([tool, "other"].includes(surroundings.tool) ? read(surroundings) : []))
}
