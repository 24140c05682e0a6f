import { join } from "node:path"
import { normaliseName } from "@glacis/domain/packages/ecosystem"
import { Predicate } from "effect"
import { parse } from "smol-toml"
import { filesNear } from "../project/files-near.ts"
import {
  fieldsAt,
  listAt,
  type NamedRegistry,
  type Source,
  type Surroundings,
  settingIn,
  textAt,
  valueAt,
} from "../settings/sources.ts"
import { configHome, readUserFile } from "../settings/user-files.ts"
import { linkPages, loginInVariables, pythonIndex, wordsIn } from "./python-index.ts"

export interface UvIndex extends NamedRegistry {
  /** An index of the same name can be put in its place. */
  readonly name?: string | undefined
  readonly isDefault?: boolean
}

export interface UvSource extends Source {
  /** In the order in which uv asks them. */
  readonly further: ReadonlyArray<UvIndex>
  /** uv goes on to other indexes even when one has the package. */
  readonly asksAllIndexes: boolean
}

/** As a flag or a variable gives an index: an address, or `name=address`. */
export const uvIndex = ({ environment }: Surroundings, place: string, text: string): UvIndex => {
  const [, name, written = ""] = /^(?:([\w.-]+)=)?(.*)$/s.exec(text) ?? []
  const login = name === undefined ? {} : loginInVariables(environment, "UV_INDEX", name)
  return { ...pythonIndex(environment, place, written, login), name }
}

const settingsOf = ({ environment, projectFolders }: Surroundings) => {
  const read = (place: string) => {
    const table = place.endsWith("pyproject.toml") ? ["tool", "uv"] : []
    return { place, settings: settingIn(parse, readUserFile(environment, place), ...table) }
  }
  const projects = projectFolders.map((folder) => ({ folder, ...read(join(folder, "pyproject.toml")) }))
  const workspace = projects.find(({ settings }) => valueAt(settings, "workspace"))
  const members = (workspace ? filesNear(workspace.folder, /^pyproject\.toml$/) : [])
    .filter((path) => !projects.some(({ place }) => place === path))
    .map(read)
  const discovered = [
    ...projectFolders.flatMap((folder) => [join(folder, "uv.toml"), join(folder, "pyproject.toml")]),
    join(configHome(environment), "uv/uv.toml"),
    "/etc/uv/uv.toml",
  ]
  const { UV_CONFIG_FILE, UV_NO_CONFIG } = environment
  const files = (UV_CONFIG_FILE ? [UV_CONFIG_FILE] : UV_NO_CONFIG ? [] : discovered).map(read)
  // Whatever the configuration is, a project's own indexes serve the packages that it pins to them.
  const pinning = [...projects.filter(({ place }) => !files.some((file) => file.place === place)), ...members]
  return { files, pinning }
}

export const uvSource = (surroundings: Surroundings): UvSource => {
  const { environment } = surroundings
  const { files, pinning } = settingsOf(surroundings)
  const pinnedTo = (name: string | undefined): ReadonlyArray<string> =>
    [...files, ...pinning]
      .flatMap(({ settings }) => fieldsAt(settings, "sources"))
      .filter(([, sources]) => listAt(sources).some((source) => name && textAt(source, "index") === name))
      .map(([pinned]) => normaliseName("PyPI", pinned))

  const tablesIn = (places: typeof files, areExplicit: boolean): ReadonlyArray<UvIndex> =>
    places.flatMap(({ place, settings }) =>
      listAt(settings, "index").map((table) => {
        const name = textAt(table, "name")
        const isExplicit = areExplicit || valueAt(table, "explicit") === true
        return {
          ...uvIndex(surroundings, place, [name, textAt(table, "url")].filter(Boolean).join("=")),
          isDefault: !areExplicit && valueAt(table, "default") === true,
          only: isExplicit ? pinnedTo(name) : undefined,
        }
      }),
    )
  const valuesOf = (key: string) => {
    const variable = `UV_${key.toUpperCase().replaceAll("-", "_")}`
    return [
      { place: variable, values: wordsIn(environment[variable]) },
      ...files.map(({ place, settings }) => ({
        place,
        values: [...listAt(settings, "pip", key), ...listAt(settings, key)].filter(Predicate.isString),
      })),
    ]
  }
  const indexesOf = (key: string): ReadonlyArray<UvIndex> =>
    valuesOf(key).flatMap(({ place, values }) => values.map((text) => uvIndex(surroundings, place, text)))

  const declared = [
    ...indexesOf("default-index").map((index) => ({ ...index, isDefault: true })),
    ...indexesOf("index"),
    ...tablesIn(files, false),
    ...tablesIn(pinning, true),
  ].filter(({ name }, at, all) => name === undefined || all.findIndex((other) => other.name === name) === at)
  const flatPages = [...files, ...pinning].flatMap(({ place, settings }) =>
    listAt(settings, "index").flatMap((table) =>
      textAt(table, "format") === "flat" ? linkPages(place, [textAt(table, "url") ?? ""]) : [],
    ),
  )
  return {
    main: indexesOf("index-url")[0],
    further: [
      ...declared.filter(({ isDefault }) => !isDefault),
      ...indexesOf("extra-index-url"),
      ...declared.filter(({ isDefault }) => isDefault).slice(0, 1),
    ],
    asksAllIndexes: valuesOf("index-strategy").some(({ values }) => values.some((value) => value !== "first-index")),
    unguardable: [...valuesOf("find-links").flatMap(({ place, values }) => linkPages(place, values)), ...flatPages],
  }
}
