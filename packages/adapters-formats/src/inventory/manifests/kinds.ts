import { looksLikeLockfile } from "../read-lockfile.ts"
import { cargoLockCommand, cargoToml } from "./cargo.ts"
import { composerJson, composerLockCommand } from "./composer.ts"
import { denoJson } from "./deno.ts"
import { dotnetKinds, nugetLockCommands } from "./dotnet.ts"
import { gradleLockCommand, jvmKinds } from "./jvm/jvm.ts"
import { declaresIf, type ManifestKind, run } from "./manifest.ts"
import { mixExs, mixLockCommand } from "./mix.ts"
import { npmKinds, npmLockCommands } from "./npm.ts"
import { pubLockCommand, pubspecYaml } from "./pubspec.ts"
import { pythonKinds, pythonLockCommands } from "./python.ts"
import { bundlerLockCommand, gemfile } from "./ruby.ts"
import { packageSwift, swiftLockCommand } from "./swift.ts"

/** What brings a lockfile up to date, by its format. */
export const lockCommands: ReadonlyMap<string, string> = new Map(
  Object.entries({
    ...npmLockCommands,
    ...pythonLockCommands,
    "Cargo.lock": cargoLockCommand,
    "Gemfile.lock": bundlerLockCommand,
    "composer.lock": composerLockCommand,
    "gradle.lockfile": gradleLockCommand,
    ...nugetLockCommands,
    "pubspec.lock": pubLockCommand,
    "mix.lock": mixLockCommand,
    "Package.resolved": swiftLockCommand,
  }),
)

const withoutFeed = (registry: string, names: RegExp, sign: RegExp): ManifestKind => ({
  paths: new RegExp(`(^|/)(${names.source})$`, "i"),
  lockedBy: [],
  isUnknownFormat: true,
  remedy: `Glacis has no advisories for ${registry}: check it with another tool, and exclude it.`,
  read: declaresIf(sign),
})

const kinds: ReadonlyArray<ManifestKind> = [
  ...npmKinds,
  ...pythonKinds,
  ...jvmKinds,
  ...dotnetKinds,
  cargoToml,
  gemfile,
  composerJson,
  denoJson,
  pubspecYaml,
  mixExs,
  packageSwift,
  {
    paths: /(^|\/)(Gopkg\.(lock|toml)|glide\.(lock|yaml)|Godeps\.json)$/i,
    ecosystem: "Go",
    lockedBy: ["go.mod"],
    isUnknownFormat: true,
    remedy: run("go mod init && go mod tidy"),
    read: declaresIf(/\[\[(projects|constraint)\]\]|^- (name|package):|"Deps"/m),
  },
  {
    paths: /\.spdx\.(xml|ya?ml|rdf)$/i,
    lockedBy: [],
    twin: (path) => path.replace(/\w+$/, "json"),
    isUnknownFormat: true,
    remedy: "Save it as JSON under the same name, as with `pyspdxtools -i app.spdx.yaml -o app.spdx.json`.",
    read: declaresIf(/\bpkg:[a-z]+\//),
  },
  {
    paths: /(^|\/)(rebar\.(lock|config)|gleam\.toml)$/i,
    ecosystem: "Hex",
    lockedBy: ["mix.lock"],
    isUnknownFormat: true,
    remedy: "Write an SBOM of the project, in CycloneDX, into its folder.",
    read: declaresIf(/\{pkg,|\{deps, *\[\s*[^\s\]]|^\[dependencies\]/m),
  },
  withoutFeed("Carthage", /Cartfile(\.resolved)?/, /^(github|git|binary) /m),
  withoutFeed("CocoaPods", /Podfile(\.lock)?/, /^PODS:|^[ \t]*pod /m),
  withoutFeed("Conan or vcpkg", /conan\.lock|conanfile\.(txt|py)|vcpkg\.json/, /requires|"dependencies"/),
  withoutFeed(
    "conda",
    /environment\.ya?ml|conda-lock\.ya?ml|pixi\.(lock|toml)/,
    /^(dependencies|packages?):|^\[dependencies\]/m,
  ),
  withoutFeed("CRAN", /renv\.lock|DESCRIPTION/, /"Packages"|^Imports:/m),
  withoutFeed(
    "Hackage",
    /[^/]+\.cabal|cabal\.project\.freeze|stack\.yaml\.lock/,
    /build-depends:|^constraints:|hackage:/im,
  ),
  withoutFeed("Julia", /(Project|Manifest)\.toml/, /^\[\[?deps\b/m),
  withoutFeed("CPAN", /cpanfile(\.snapshot)?/, /^(requires|DISTRIBUTIONS)\b/m),
  withoutFeed("opam", /[^/]+\.opam(\.locked)?/, /^depends:/m),
  withoutFeed("Bower", /bower\.json/, /ependencies":\s*\{\s*"/),
]

export const manifestKindOf = (path: string): ManifestKind | undefined =>
  looksLikeLockfile(path) ? undefined : kinds.find(({ paths }) => paths.test(path))

/** What a search of a folder looks for. */
export const mayDeclareDependencies = (path: string): boolean =>
  looksLikeLockfile(path) || kinds.some(({ paths }) => paths.test(path))
