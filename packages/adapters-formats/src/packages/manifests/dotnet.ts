import { declaresIf, exactly, type Manifest, type ManifestKind, run, writeSbom } from "./manifest.ts"
import { xmlElements } from "./xml-elements.ts"

export const nugetLockCommand = "dotnet restore --use-lock-file"

const readProject = (text: string): Manifest => ({
  dependencies: xmlElements(text, /^(Global)?PackageReference$/i).flatMap(({ path, values, outer }) => {
    const name = values.get("include")
    if (name === undefined) return []
    const isConditional =
      path.includes("/Choose/") || /[$@;]/.test(name) || [values, ...outer].some((each) => each.has("condition"))
    return [{ name, accepts: exactly("NuGet", values.get("version")), isConditional }]
  }),
})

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
    // In a build's folders it repeats what the project declares.
    paths: /^(?!(.*\/)?(bin\/(Debug|Release)|obj)\/).*\.deps\.json$/i,
    isUnknownFormat: true,
    remedy: writeSbom,
    read: declaresIf(/"type":\s*"package"/),
  },
]
