import { lineFinder } from "../positions/position.ts"
import { type Accepts, type Manifest, type ManifestKind, run } from "./manifest.ts"
import { inPep440Range } from "./python.ts"
import { toPep440 } from "./ruby.ts"

export const mixLockCommand = "mix deps.get"

export interface MixDependency {
  readonly name: string
  readonly range: string | undefined
  readonly dev: boolean
  readonly line: number
  /** Its package may have another name than the app. */
  readonly mayBeRenamed: boolean
}

/** `{:name, "~> 1.0", options}`, or one from git. A tuple such as `{:ok, "text"}` has neither a version nor a source. */
const declaration = /\{\s*:([a-z]\w*)\s*,\s*(?:"([~<>=\d][^"#\n]{0,100})"|(?=git(?:hub)?:))([^{}]{0,500})\}/g

/** Its version is an attribute, or a text that one is put into. */
const computedDeclaration = /\{\s*:[a-z]\w*\s*,\s*(@\w|"[^"\n]{0,100}#\{)/

const withoutComments = (text: string): string => text.replace(/(^|[ \t])#(?!\{).*/gm, "")

const isForDevelopment = (options: string): boolean => {
  const only = /\bonly:\s*(:\w+|\[[\s:\w,]*\]|~w[([][\w\s]*[)\]]a)/.exec(options)?.[1]
  return only?.match(/(?<![~)\]\w])\w+/g)?.every((environment) => /^(dev|test|docs?|bench)$/.test(environment)) === true
}

/**
 * Whether production may need more than the lockfile's edges lead to. It records none for a dependency from git or a
 * folder, and a declaration that is computed is not read. `isLocked` tells such a declaration from any other tuple.
 */
export const hidesProductionNeeds = (text: string, isLocked: (name: string) => boolean): boolean => {
  const named = new Set(mixDependenciesIn(text).map(({ name }) => name))
  return [...withoutComments(text).matchAll(/\{\s*:([a-z]\w*)\s*,(?=([^{}]{0,500}))/g)].some(
    ([, name = "", options = ""]) =>
      /\b(git|github|path):/.test(options) ? !isForDevelopment(options) : isLocked(name) && !named.has(name),
  )
}

/** The file is Elixir, so this finds the dependencies that are written out, and none that it computes. */
export const mixDependenciesIn = (text: string): ReadonlyArray<MixDependency> => {
  const code = withoutComments(text)
  const lineOf = lineFinder(code)
  return [...code.matchAll(declaration)].flatMap(({ 1: name = "", 2: range, 3: options = "", index }) => {
    if (/\b(path|in_umbrella):/.test(options)) return []
    return {
      name,
      range,
      dev: isForDevelopment(options),
      line: lineOf(index),
      mayBeRenamed: range === undefined || /\bhex:/.test(options),
    }
  })
}

const inMixRange =
  (range: string): Accepts =>
  (version) =>
    range.split(" or ").some((part) => inPep440Range(part.split(" and ").map(toPep440).join(","))(version))

export const appsPathIn = (text: string): string | undefined => /\bapps_path:\s*"([\w./-]+)"/.exec(text)?.[1]

const read = (text: string): Manifest => {
  const apps = appsPathIn(text)
  const isInUmbrella = /\b(in_umbrella|lockfile):/.test(text)
  const branches = /^[ \t]*(if|unless|case|cond)\b|\bdefp? deps\(\S/m.test(text)
  return {
    dependencies: mixDependenciesIn(text).map(({ name, range, mayBeRenamed }) => ({
      name,
      // The apps of an umbrella may override one another's ranges.
      accepts: range === undefined || isInUmbrella ? undefined : inMixRange(range),
      isConditional: branches,
      mayBeRenamed,
    })),
    hasUnnamed: computedDeclaration.test(withoutComments(text)),
    workspaces: apps === undefined ? [] : [`${apps}/*`],
  }
}

export const mixExs: ManifestKind = {
  paths: /(^|\/)mix\.exs$/i,
  ecosystem: "Hex",
  lockedBy: ["mix.lock"],
  remedy: run(mixLockCommand),
  read,
}
