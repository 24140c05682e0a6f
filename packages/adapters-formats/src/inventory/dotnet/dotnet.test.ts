import { expect, it } from "vitest"
import { json, lines } from "../../../../../test/support/lockfiles.ts"
import { placementsIn, surveyOf } from "../../../../../test/support/placements.ts"

const project = (...inner) => lines("<Project>", ...inner, "</Project>")
const items = (...inner) => `<ItemGroup>${inner.join("\n")}</ItemGroup>`
const reference = (name, rest = "") => `<PackageReference Include="${name}" ${rest}/>`
const releasesIn = (texts) => surveyOf(texts).packages.map(({ name, version }) => `${name} ${version}`)

it("judges the references of a project that was never restored, and keeps the rest a gap", () => {
  const texts = {
    "Directory.Build.props": project('<Import Project="$(MSBuildThisFileDirectory)eng\\Versions.props" />'),
    "eng/Versions.props": project("<PropertyGroup><Major>7</Major><AVersion>$(major).1.0</AVersion></PropertyGroup>"),
    "Directory.Packages.props": project(
      items('<PackageVersion Include="a" Version="$(AVersion)" />', '<PackageVersion Include="B" Version="1.0.0" />'),
    ),
    "src/App/App.csproj": project(
      items(reference("A"), reference("B", 'VersionOverride="[2.0.0, 3)"'), reference("C", 'Version="1.*"')),
    ),
  }
  expect(placementsIn(texts).slice(0, 2)).toEqual([
    "A@7.1.0 direct=true dev=false via=A@7.1.0 at Directory.Packages.props:2",
    "B@2.0.0 direct=true dev=false via=B@2.0.0 at src/App/App.csproj:3",
  ])
  expect(surveyOf(texts).unchecked).toMatchObject([
    { name: "C", gap: "no_exact_version" },
    { name: "src/App/App.csproj", gap: "unread_dependencies", remedy: expect.stringContaining("dotnet restore") },
  ])
})

it("judges every version that a condition may choose", () => {
  const versions = '<PropertyGroup><V>1.0.0</V><V Condition="$(Old)">0.9.0</V></PropertyGroup>'
  const update = '<PackageReference Update="B" Version="3.0.0" Condition="$(New)" />'
  const text = project(versions, items(reference("A", 'Version="$(V)"'), reference("B", 'Version="2.0.0"'), update))
  expect(releasesIn({ "App.csproj": text })).toEqual(["A 1.0.0", "A 0.9.0", "B 2.0.0", "B 3.0.0"])
})

it("takes the nearest central versions, and those above only if they are imported", () => {
  const central = (name, version) => items(`<PackageVersion Include="${name}" Version="${version}" />`)
  const above = "<Import Project=\"$([MSBuild]::GetPathOfFileAbove('Directory.Packages.props', '..'))\" />"
  const texts = (first) => ({
    "Directory.Packages.props": project(central("A", "1.0.0"), central("B", "1.0.0")),
    "src/Directory.Packages.props": project(first, central("A", "2.0.0")),
    "src/App.csproj": project(items(reference("A"), reference("B"))),
  })
  expect(releasesIn(texts(""))).toEqual(["A 2.0.0"])
  expect(releasesIn(texts(above))).toEqual(["A 2.0.0", "B 1.0.0"])
})

it("survives properties that double themselves, and files that import each other", () => {
  const doubling = `<PropertyGroup><V>1</V>${"<V>$(V)$(V)</V>".repeat(100)}</PropertyGroup>`
  const texts = {
    "a.props": project('<Import Project="a.props" />', doubling),
    "App.csproj": project('<Import Project="a.props" />', items(reference("A", 'Version="$(V)"'))),
  }
  expect(surveyOf(texts)).toMatchObject({ packages: [], unchecked: [{ name: "A", gap: "no_exact_version" }, {}] })
})

it("takes a restored project's graph from its obj folder, and the scopes from the project file", () => {
  const target = {
    "A/1.0.0": { dependencies: { b: "2.0" } },
    "B/2.1.0": {},
    "Tool/3.0.0": { dependencies: { B: "2.0" } },
  }
  const texts = {
    "App.csproj": project(
      items(reference("a", 'Version="1.0"'), reference("Tool", 'Version="3.*" PrivateAssets="All"')),
    ),
    "obj/project.assets.json": json({
      targets: { net8: target },
      libraries: Object.fromEntries(Object.keys(target).map((key) => [key, { type: "package" }])),
      projectFileDependencyGroups: { net8: ["a >= 1.0.0", "Tool >= 3.*"] },
      project: { restore: { projectPath: "C:\\src\\App.csproj" } },
    }),
  }
  expect(surveyOf(texts).unchecked).toEqual([])
  expect(placementsIn(texts)).toEqual([
    "A@1.0.0 direct=true dev=false via=A@1.0.0 at obj/project.assets.json:4 App.csproj:2",
    "B@2.1.0 direct=false dev=false via=A@1.0.0,Tool@3.0.0 at obj/project.assets.json:9",
    "Tool@3.0.0 direct=true dev=true via=Tool@3.0.0 at obj/project.assets.json:10 App.csproj:3",
  ])
})

it("counts all that a test project locks as for development", () => {
  const locked = {
    "Microsoft.NET.Test.Sdk": { type: "Direct", resolved: "17.0.0", dependencies: { B: "2.0" } },
    B: { type: "Transitive", resolved: "2.0.0" },
  }
  const texts = {
    "Tests.csproj": project(items(reference("Microsoft.NET.Test.Sdk", 'Version="17.0.0"'))),
    "packages.lock.json": json({ version: 1, dependencies: { net8: locked } }),
  }
  expect(placementsIn(texts)[1]).toBe(
    "B@2.0.0 direct=false dev=true via=Microsoft.NET.Test.Sdk@17.0.0 at packages.lock.json:12",
  )
})

it.each([
  ["<IsTestProject>true</IsTestProject>", "A", true],
  ["<IsTestProject Condition=\"$(MSBuildProjectName.EndsWith('Tests'))\">true</IsTestProject>", "A", false],
  ['<IsTestProject Condition="$(X)">true</IsTestProject>', "Microsoft.NET.Test.Sdk", true],
  ["<IsTestProject>false</IsTestProject>", "Microsoft.NET.Test.Sdk", false],
])("under %s, a project that references %s has dev %s", (property, name, dev) => {
  const texts = {
    "Directory.Build.props": project(`<PropertyGroup>${property}</PropertyGroup>`),
    "App.csproj": project(items(reference(name, 'Version="1.0.0"'))),
  }
  expect(placementsIn(texts)[0]).toContain(` dev=${dev} `)
})

it("does not take packages.config's development mark to mean that a package is not shipped", () => {
  const text = lines("<packages>", '<package id="A" version="1.0" developmentDependency="true" />', "</packages>")
  expect(placementsIn({ "packages.config": text })).toEqual(["A@1.0 direct=null dev=null via= at packages.config:2"])
})
