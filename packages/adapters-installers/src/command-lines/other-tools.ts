import type { Install } from "@glacis/domain/firewall/installs/install"
import type { Ecosystem } from "@glacis/domain/packages/ecosystem"
import { type Arguments, byVerb, doubt, readArguments, type ToolReader, valuesOf } from "./install.ts"

/** The package managers of Go, Rust, .NET, Ruby and PHP. A `range` that is a plain version pins that version. */

const named = (ecosystem: Ecosystem, name: string, range = ""): Install =>
  /^\w[\w./~:-]*$/.test(name) && !name.includes("://") && !/\.(gem|nupkg)$/.test(name)
    ? { kind: "package", ecosystem, name, range }
    : doubt(`${name} is not a registry package`)

const split = (text: string, separator: RegExp): readonly [string, string | undefined] => {
  const at = text.search(separator)
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + 1)]
}

const adding =
  (valued: RegExp, read: (word: string, given: Arguments) => ReadonlyArray<Install>, limit = Infinity): ToolReader =>
  (words) => {
    const given = readArguments(words, valued)
    const installs = given.positional.slice(0, limit).flatMap((word) => read(word, given))
    return { installs: installs.length > 0 ? installs : [doubt("it names no registry package")] }
  }

/** Installs what a lockfile pins. Without one of the `frozen` flags it may resolve further. */
const restoring =
  (lockfile: string, frozen?: RegExp): ToolReader =>
  (words) => {
    const project: Install = { kind: "project", lockfiles: [lockfile], frozen: true }
    const isFrozen = frozen === undefined || words.some((word) => frozen.test(word))
    return { installs: isFrozen ? [project] : [project, doubt(`it may resolve beyond ${lockfile}`)] }
  }

const updating: ToolReader = () => ({ installs: [doubt("it chooses its versions as it runs")] })

const mostModuleDepth = 6

/** A package's path starts with its module's, and only the module proxy knows where that ends. */
const goModules = (word: string): ReadonlyArray<Install> => {
  const [path, version] = split(word, /@/)
  const parts = path.replace(/\/\.\.\.$/, "").split("/")
  if (version === "none" || !/^\w[\w-]*\./.test(parts[0] ?? "")) return []
  const starts = parts.slice(0, mostModuleDepth).map((_, at) => parts.slice(0, at + 1).join("/"))
  return starts.slice(parts.length > 1 ? 1 : 0).map((name) => named("Go", name, version))
}

const goFlags = /^-(C|tags|ldflags|gcflags|modfile|o)$/

/** Without a version, `go install` and `go run` build the project itself. */
const goBuilds: ToolReader = (words) => {
  const remote = words.find((word) => /^[^-].*@/.test(word))
  const installs = remote === undefined ? [] : goModules(remote)
  return installs.length === 0 ? undefined : { installs, passedOn: words }
}

const go = byVerb(goFlags, {
  get: adding(goFlags, goModules),
  install: goBuilds,
  run: goBuilds,
  mod: byVerb(goFlags, { download: restoring("go.mod"), tidy: restoring("go.mod", /^-diff$/) }),
})

const cargoFlags =
  /^(-[FpZj]|--(features|package|rename|registry|index|target|path|git|branch|tag|rev|manifest-path|version|vers|root|bin|profile))$/

/** For `cargo add`, a bare version is a caret range. */
const crates = (isExact: boolean): ToolReader =>
  adding(cargoFlags, (word, given) => {
    const [name, version = valuesOf(given, /^--vers(ion)?$/)[0] ?? ""] = split(word, /@/)
    if (valuesOf(given, /^--(git|path)$/).length > 0) return [doubt(`${name} is not a registry package`)]
    return [named("crates.io", name, isExact || version.startsWith("=") ? version.replace(/^=/, "") : `^${version}`)]
  })

const cargoVerbs = byVerb(cargoFlags, {
  add: crates(false),
  install: crates(true),
  binstall: crates(true),
  fetch: restoring("Cargo.lock", /^--(locked|frozen)$/),
  update: updating,
})

const dotnetFlags = /^(-[vfs]|--(version|framework|source|add-source|project|package-directory|tool-path|configfile))$/

const nugetPackage = adding(
  dotnetFlags,
  (word, given) => {
    const [name, version = valuesOf(given, /^(-v|--version)$/)[0]] = split(word, /@/)
    return [named("NuGet", name, version)]
  },
  1,
)

const dotnet = byVerb(dotnetFlags, {
  // A project's file may stand between the two words.
  add: (words) => (words.includes("package") ? nugetPackage(words.slice(words.indexOf("package") + 1)) : undefined),
  package: byVerb(dotnetFlags, { add: nugetPackage, update: updating }),
  tool: byVerb(dotnetFlags, { install: nugetPackage, update: nugetPackage, exec: nugetPackage }),
  restore: restoring("packages.lock.json", /^--locked-mode$/),
})

const gemFlags = /^(-[vsgirn]|--(version|source|group|install-dir|bindir|platform|require|git|github|branch|ref|path))$/

const gems = adding(gemFlags, (word, given) => {
  const [name, version = valuesOf(given, /^(-v|--version)$/)[0]] = split(word, /:/)
  return [named("RubyGems", name, version?.replace(/^=\s*/, ""))]
})

const bundleInstall = restoring("Gemfile.lock", /^--(frozen|deployment)$/)
const bundleVerbs = byVerb(gemFlags, { add: gems, install: bundleInstall, update: updating })

const composerFlags = /^(-d|--working-dir)$/

const composerPackages = (limit?: number): ToolReader =>
  adding(composerFlags, (word) => (word.includes("/") ? [named("Packagist", ...split(word, /[:= ]/))] : []), limit)

const composerVerbs = byVerb(composerFlags, {
  require: composerPackages(),
  req: composerPackages(),
  "create-project": composerPackages(1),
  install: restoring("composer.lock"),
  i: restoring("composer.lock"),
  update: updating,
  upgrade: updating,
})

const maven: ToolReader = (words) => {
  const artifact = words.find((word) => word.startsWith("-Dartifact="))
  const [group, name, version] = artifact?.slice("-Dartifact=".length).split(":") ?? []
  return name === undefined ? undefined : { installs: [named("Maven", `${group}:${name}`, version)] }
}

export const otherTools: ReadonlyArray<readonly [RegExp, ToolReader]> = [
  [/^go$/, go],
  [/^cargo$/, (words) => cargoVerbs(words.filter((word) => !word.startsWith("+")))],
  [/^dotnet$/, dotnet],
  [/^dnx$/, nugetPackage],
  [/^nuget$/, byVerb(dotnetFlags, { install: nugetPackage })],
  [/^gem$/, byVerb(gemFlags, { install: gems, i: gems, update: updating })],
  [/^bundler?$/, (words) => (words.length === 0 ? bundleInstall(words) : bundleVerbs(words))],
  [/^composer(\.phar)?$/, (words) => composerVerbs(words.filter((word) => word !== "global"))],
  [/^mvnw?$/, maven],
]
