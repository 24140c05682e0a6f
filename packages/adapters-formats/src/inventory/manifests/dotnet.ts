import { posix } from "node:path"
import { Array as Arrays } from "effect"
import {
  type CatalogEntry,
  type Dependency,
  declaresIf,
  exactly,
  type Manifest,
  type ManifestKind,
  run,
  writeSbom,
} from "./manifest.ts"
import { type XmlElement, xmlElements } from "./xml-elements.ts"

export const nugetLockCommand = "dotnet restore --use-lock-file"

const hasCondition = ({ path, values, outer }: XmlElement): boolean =>
  path.includes("/Choose/") || [values, ...outer].some((each) => each.has("condition"))

/** The values of the properties that the file sets once, and always. */
const constantsIn = (text: string): ReadonlyMap<string, string> => {
  const properties = xmlElements(text, /./).filter(({ path }) => /\/PropertyGroup\/[^/]+$/.test(path))
  const byName = Arrays.groupBy(properties, ({ path }) => `$(${posix.basename(path).toLowerCase()})`)
  return new Map(
    Object.entries(byName).flatMap(([name, [first, ...others]]) => {
      const value = first.outer.at(-1)?.get(posix.basename(first.path).toLowerCase())
      return value === undefined || others.length > 0 || hasCondition(first) ? [] : [[name, value]]
    }),
  )
}

const readProject = (text: string): Manifest => {
  const constants = constantsIn(text)
  const [dependencies, catalog]: [Array<Dependency>, Array<CatalogEntry>] = [[], []]
  for (const element of xmlElements(text, /^((Global)?PackageReference|PackageVersion)$/i)) {
    const { path, values } = element
    const name = values.get("include") ?? values.get("update")
    if (name === undefined) continue
    const version = values.get("versionoverride") ?? values.get("version")
    const accepts = exactly("NuGet", constants.get(version?.toLowerCase() ?? "") ?? version)
    const dependency = { name, accepts, isConditional: hasCondition(element) || /[$@;]/.test(name) }
    const catalogKey = name.toLowerCase()
    if (/PackageVersion$/i.test(path) || !values.has("include")) catalog.push({ ...dependency, catalogKey })
    else dependencies.push(version === undefined ? { ...dependency, catalogKey } : dependency)
  }
  return { dependencies, catalog }
}

const readPackagesConfig = (text: string): Manifest => ({
  dependencies: xmlElements(text, /^package$/).map(({ values }) => ({
    name: values.get("id") ?? "",
    accepts: exactly("NuGet", values.get("version")),
  })),
})

const nuget = { ecosystem: "NuGet", lockedBy: ["packages.lock.json"], remedy: run(nugetLockCommand) } as const

export const dotnetKinds: ReadonlyArray<ManifestKind> = [
  { ...nuget, paths: /\.(cs|fs|vb)proj$/i, read: readProject },
  {
    ...nuget,
    paths: /(^|\/)Directory\.(Build|Packages)\.(props|targets)$/i,
    read: (text) => ({ ...readProject(text), isShared: true }),
  },
  { ...nuget, paths: /(^|\/)packages\.config$/i, isUnknownFormat: true, remedy: writeSbom, read: readPackagesConfig },
  {
    ...nuget,
    paths: /(^|\/)paket\.(lock|dependencies)$/i,
    isUnknownFormat: true,
    remedy: writeSbom,
    read: declaresIf(/^nuget\b/im),
  },
  {
    ...nuget,
    // A copy in a build's output folders only repeats what the project declares, and is skipped.
    paths: /^(?!(.*\/)?(bin\/(Debug|Release)|obj)\/).*\.deps\.json$/i,
    isUnknownFormat: true,
    remedy: writeSbom,
    read: declaresIf(/"type":\s*"package"/),
  },
]
