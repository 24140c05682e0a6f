import { type Signal, signalAt } from "@glacis/domain/intel/malware/signals"
import { fileJsonLimits, jsonExcess } from "@glacis/domain/kernel/json-limits"
import type { Clue } from "@glacis/domain/research/detectors"
import type { Archive } from "@glacis/domain/research/scan-package"
import { Option, Predicate, Schema } from "effect"
import { parse } from "smol-toml"
import { type Files, resolve, textOf } from "./files.ts"
import { javascriptClues } from "./javascript-clues.ts"

/** Where a package's code starts to run. */
export interface EntryPoints {
  readonly hooks: ReadonlyArray<Signal>
  /** The command lines that run at install, by the file that holds them. */
  readonly commands: ReadonlyMap<string, ReadonlyArray<Clue>>
  readonly atInstall: ReadonlyArray<string>
  /** The files that the manifest offers to run, whatever they are called. */
  readonly onUse: ReadonlyArray<string>
}

interface Command {
  readonly text: string
  readonly line: number
}

const decodeManifest = Schema.decodeUnknownSync(
  Schema.fromJsonString(
    Schema.Struct({
      main: Schema.optional(Schema.Unknown),
      bin: Schema.optional(Schema.Unknown),
      scripts: Schema.optional(Schema.NullOr(Schema.Record(Schema.String, Schema.Unknown))),
    }),
  ),
)

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length

const cluesOfCommand = ({ text, line }: Command): ReadonlyArray<Clue> => {
  const [, , inline] = /\bnode\s+(?:-e|--eval|-p)\s+(["'])(.*)\1/s.exec(text) ?? []
  return [{ kind: "text", text, line }, ...(inline ? javascriptClues(inline).map((clue) => ({ ...clue, line })) : [])]
}

const gypFile = "binding.gyp"

/** npm builds a package that has this file, with no script asking for it, and the build runs these. */
const gypCommands = (gyp: string): ReadonlyArray<Command> =>
  [...gyp.matchAll(/<!@?\((.*)\)|["']action["']\s*:\s*\[([^\]]*)\]/g)].map(({ 1: inline, 2: words = "", index }) => ({
    text: inline?.replaceAll('\\"', '"') ?? words.replace(/["',\s]+/g, " "),
    line: lineAt(gyp, index),
  }))

const npmEntryPoints = (files: Files): EntryPoints => {
  const manifest = textOf(files, "package.json")
  const excess = jsonExcess(manifest, fileJsonLimits)
  if (excess !== undefined) throw new Error(`its package.json ${excess}`)
  const { main = "index.js", bin, scripts } = decodeManifest(manifest)
  const commandOf = (name: string): Command => ({
    text: String(scripts?.[name] ?? ""),
    line: lineAt(manifest, manifest.indexOf(`"${name}"`)),
  })
  const hooks = ["preinstall", "install", "postinstall"].filter((name) => scripts?.[name])
  const running = new Set(hooks)
  for (const name of running) {
    for (const [, called = ""] of commandOf(name).text.matchAll(/\b(?:npm|pnpm|yarn)\s+run\s+([\w:.-]+)/g)) {
      running.add(called)
    }
  }
  const [scripted, built] = [[...running].map(commandOf), gypCommands(textOf(files, gypFile))]
  const filesNamed = (words: ReadonlyArray<unknown>): ReadonlyArray<string> =>
    words.flatMap((word) => (word ? (resolve(files, ".", String(word === "." ? main : word)) ?? []) : []))
  return {
    hooks: [
      ...hooks.map((name) => signalAt("install_hook.script", "package.json", commandOf(name).line, true)),
      ...(files.has(gypFile) ? [signalAt("install_hook.script", gypFile, 1, true)] : []),
    ],
    commands: new Map([
      ["package.json", scripted.flatMap(cluesOfCommand)],
      [gypFile, built.flatMap(cluesOfCommand)],
    ]),
    atInstall: filesNamed([...scripted, ...built].flatMap(({ text }) => text.split(/[\s;&|'"()]+/))),
    onUse: filesNamed([main, ...(Predicate.isObject(bin) ? Object.values(bin) : [bin])]),
  }
}

const decodeBuildSystem = Schema.decodeUnknownOption(
  Schema.Struct({ "build-backend": Schema.String, "backend-path": Schema.Array(Schema.String) }),
)

/** A source release may bring its own build backend, which pip runs in place of `setup.py`. */
const ownBackend = (files: Files): ReadonlyArray<string> =>
  Option.toArray(decodeBuildSystem(parse(textOf(files, "pyproject.toml"))["build-system"])).flatMap((system) => {
    const module = system["build-backend"].replace(/:.*/, "").replaceAll(".", "/")
    return system["backend-path"].flatMap((folder) => resolve(files, ".", `${folder}/${module}`) ?? [])
  })

/** Python runs these at every start: the import lines of a `.pth` file, and the customisation modules. */
const runsAtStartUp = (files: Files, path: string): boolean =>
  path.endsWith(".pth")
    ? /^import\s/m.test(textOf(files, path))
    : /^([^/]+\.data\/(pure|plat)lib\/)?(site|user)customize(\/__init__)?\.py$/.test(path)

const pythonEntryPoints = (files: Files, format: Archive["format"]): EntryPoints => {
  const startup = [...files.keys()].filter((path) => runsAtStartUp(files, path))
  const setup = format === "sdist" ? [...(files.has("setup.py") ? ["setup.py"] : []), ...ownBackend(files)] : []
  return {
    hooks: [
      ...setup.map((path) => signalAt("install_hook.script", path, 1, true)),
      ...startup.map((path) => signalAt("install_hook.startup_file", path, 1, true)),
    ],
    commands: new Map(),
    atInstall: [...setup, ...startup],
    onUse: [],
  }
}

export const entryPointsOf = (files: Files, format: Archive["format"]): EntryPoints =>
  format === "npm" ? npmEntryPoints(files) : pythonEntryPoints(files, format)
