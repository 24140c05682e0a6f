import { Array as Arrays } from "effect"
import { readMsbuildFile } from "../dotnet/msbuild-file.ts"
import { projectFile, projectFilePaths } from "../dotnet/project-file.ts"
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

export const nugetLockCommands = {
  "packages.lock.json": "dotnet restore --use-lock-file",
  "project.assets.json": "dotnet restore",
}

const readProject = (text: string): Manifest => {
  const statements = readMsbuildFile(text)
  const properties = Arrays.groupBy(
    statements.filter((statement) => statement.kind === "property"),
    ({ name }): string => `$(${name})`,
  )
  /** Only a property that the file sets once, and always, is sure to have that value. */
  const resolved = (version: string | undefined): string | undefined => {
    const [first, ...others] = version?.startsWith("$(") ? (properties[version.toLowerCase()] ?? []) : []
    return first === undefined || first.isConditional || others.length > 0 ? version : first.value
  }
  const [dependencies, catalog]: [Array<Dependency>, Array<CatalogEntry>] = [[], []]
  for (const item of statements) {
    if (item.kind === "property" || item.kind === "import") continue
    const { name, version } = item
    const accepts = exactly("NuGet", resolved(version))
    const dependency = { name, accepts, isConditional: item.isConditional || /[$@]/.test(name) }
    const catalogKey = name.toLowerCase()
    if (item.kind !== "reference") catalog.push({ ...dependency, catalogKey })
    else dependencies.push(version === undefined ? { ...dependency, catalogKey } : dependency)
  }
  return { dependencies, catalog }
}

const nuget = {
  ecosystem: "NuGet",
  lockedBy: Object.keys(nugetLockCommands),
  remedy: run(nugetLockCommands["project.assets.json"]),
} as const

export const dotnetKinds: ReadonlyArray<ManifestKind> = [
  { ...nuget, paths: projectFilePaths, read: readProject, directReader: projectFile },
  {
    ...nuget,
    paths: /(^|\/)Directory\.(Build|Packages)\.(props|targets)$/i,
    read: (text) => ({ ...readProject(text), isShared: true }),
  },
  {
    ...nuget,
    paths: /(^|\/)paket\.(lock|dependencies)$/i,
    isUnknownFormat: true,
    remedy: writeSbom,
    read: declaresIf(/^nuget\b/im),
  },
]
