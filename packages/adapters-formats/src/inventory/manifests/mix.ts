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
const declaration = /\{\s*:([a-z]\w*)\s*,\s*(?:"([~<>=\d][^"\n]{0,100})"|(?=git(?:hub)?:))([^{}]{0,500})\}/g

/** The file is Elixir, so this finds the dependencies that are written out, and none that it computes. */
export const mixDependenciesIn = (text: string): ReadonlyArray<MixDependency> => {
  const code = text.replace(/(^|[ \t])#.*/gm, "")
  const lineOf = lineFinder(code)
  return [...code.matchAll(declaration)].flatMap(({ 1: name = "", 2: range, 3: options = "", index }) => {
    if (/\b(path|in_umbrella):/.test(options)) return []
    const only = /\bonly:\s*(:\w+|\[[\s:\w,]*\]|~w[([][\w\s]*[)\]]a)/.exec(options)?.[1]
    const dev = only?.match(/(?<![~)\]\w])\w+/g)?.every((environment) => /^(dev|test|docs?|bench)$/.test(environment))
    return {
      name,
      range,
      dev: dev === true,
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
