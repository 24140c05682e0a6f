import { posix } from "node:path"
import { memoised } from "@glacis/domain/kernel/memoised"
import { Predicate, Result } from "effect"
import { parse } from "ini"
import { load } from "js-yaml"
import type { InputFile } from "../../inventory/inventory.ts"
import { foldersFrom } from "../../inventory/manifests/coverage.ts"
import { sourceOf } from "../../inventory/sources.ts"
import type { TalliedInventory } from "../../inventory/tally.ts"

/** Registries by `@scope`, and the default one under the empty text. */
type Registries = ReadonlyArray<readonly [scope: string, url: unknown]>

export const maxNpmrcBytes = 2 ** 16

export const isNpmrc = (path: string): boolean => posix.basename(path) === ".npmrc"

const fieldsOf = (value: unknown): Readonly<Record<string, unknown>> => (Predicate.isObject(value) ? value : {})

const inNpmrc = (text: string): Registries =>
  Object.entries(parse(text)).flatMap(([key, url]) => {
    const match = /^(?:(@[^:]+):)?registry$/.exec(key)
    return match === null ? [] : [[match[1] ?? "", url]]
  })

const inYarnrc = (text: string): Registries => {
  // The survey reports a file that is no YAML.
  const { npmRegistryServer, npmScopes } = fieldsOf(Result.getOrUndefined(Result.try(() => load(text))))
  const scopes = Object.entries(fieldsOf(npmScopes))
  return [
    ["", npmRegistryServer],
    ...scopes.map(([scope, own]) => [scope.replace(/^@?/, "@"), fieldsOf(own).npmRegistryServer] as const),
  ]
}

const registriesIn = ({ path, bytes }: InputFile): Registries => {
  const read = isNpmrc(path) ? inNpmrc : posix.basename(path) === ".yarnrc.yml" ? inYarnrc : undefined
  return read?.(new TextDecoder().decode(bytes)) ?? []
}

/** The lockfiles of pnpm and Yarn 4 hold no addresses, so only the settings beside or above them tell the registries. */
export const withUploadedSettings = <Read extends TalliedInventory>(
  inventory: Read,
  files: ReadonlyArray<InputFile>,
): Read => {
  const folderOf = (path: string) => posix.dirname(posix.resolve("/", path))
  const settings = new Map(
    files.flatMap((file) =>
      registriesIn(file).flatMap(([scope, url]) =>
        Predicate.isString(url) && url !== "" ? [[`${scope} ${folderOf(file.path)}`, url]] : [],
      ),
    ),
  )
  if (settings.size === 0) return inventory
  const foldersOf = memoised(files.length, (file: string) => foldersFrom(folderOf(file)))
  const settingFor = (scope: string, file: string) =>
    foldersOf(file)
      .map((folder) => settings.get(`${scope} ${folder}`))
      .find(Boolean)
  const addressed = new Set(
    inventory.downloads.flatMap(({ name, file, address }) => (address ? `${name} ${file}` : [])),
  )
  const sources = inventory.packages.flatMap(({ ecosystem, name, version, files }) =>
    files.flatMap((file) => {
      if (ecosystem !== "npm" || addressed.has(`${name} ${file}`)) return []
      const registry = settingFor(/^@[^/]+/.exec(name)?.[0] ?? "", file) ?? settingFor("", file)
      return sourceOf({ kind: "package", ecosystem, name, version, registry }, file) ?? []
    }),
  )
  return { ...inventory, sources: [...inventory.sources, ...sources] }
}
