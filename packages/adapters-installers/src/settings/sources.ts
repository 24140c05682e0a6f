import type { ProxiedEcosystem } from "@glacis/domain/firewall/proxy/ecosystems"
import type { Environment } from "@glacis/domain/kernel/environment"
import { Predicate, Result } from "effect"
import type { Tool } from "../tools.ts"

/** Whose configuration is read. Without a project, that is the user's alone. */
export interface Surroundings {
  readonly environment: Environment
  readonly tool: Tool["name"]
  /** Nearest first. */
  readonly projectFolders: ReadonlyArray<string>
}

/** A registry with what opens it. The address may hold `user:password@`. */
export interface Access {
  readonly url: string
  readonly token?: string | undefined
}

/** A registry that a setting or a flag names. */
export interface NamedRegistry extends Access {
  readonly ecosystem: ProxiedEcosystem
  /** The address as the setting spells it. */
  readonly written: string
  /** The file or the variable that names it. */
  readonly place: string
  readonly scope?: string | undefined
  /** The only packages that may be asked of it. */
  readonly only?: ReadonlyArray<string> | undefined
}

/** Where a tool would fetch from without Glacis. */
export interface Source {
  readonly main: NamedRegistry | undefined
  readonly further: ReadonlyArray<NamedRegistry>
  /** Settings that lead to downloads which no proxy can stand before. */
  readonly unguardable: ReadonlyArray<string>
}

export const isRemote = (address: string): boolean => /^https?:\/\//i.test(address) && URL.canParse(address)

/** Whatever their credentials and final slashes. */
export const plainAddress = (address: string): string => address.replace(/(?<=\/\/)[^/]*@/, "").replace(/\/+$/, "")

export const withLogin = (address: string, user: string | undefined, password = ""): string => {
  const url = URL.parse(address)
  if (url === null || url.username !== "" || (user === undefined && password === "")) return address
  url.username = encodeURIComponent(user || "__token__")
  url.password = encodeURIComponent(password)
  return url.href
}

export const valueAt = (value: unknown, ...path: ReadonlyArray<string>): unknown =>
  path.reduce((parent, key) => (Predicate.hasProperty(parent, key) ? parent[key] : undefined), value)

/** A setting by its path. A file that cannot be parsed has none, and the tool itself will say what is wrong. */
export const settingIn = (parse: (text: string) => unknown, text: string, ...path: ReadonlyArray<string>): unknown =>
  valueAt(Result.getOrUndefined(Result.try(() => parse(text))), ...path)

export const textAt = (value: unknown, ...path: ReadonlyArray<string>): string | undefined => {
  const found = valueAt(value, ...path)
  return typeof found === "string" && found !== "" ? found : undefined
}

export const fieldsAt = (value: unknown, ...path: ReadonlyArray<string>): ReadonlyArray<[string, unknown]> => {
  const found = valueAt(value, ...path)
  return Predicate.isObject(found) ? Object.entries(found) : []
}

export const listAt = (value: unknown, ...path: ReadonlyArray<string>): ReadonlyArray<unknown> =>
  [valueAt(value, ...path) ?? []].flat()
