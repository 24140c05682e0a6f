import { posix } from "node:path"
import { Effect, Result } from "effect"
import type { InputFile, OpenFile } from "../inventory.ts"
import { messageOf } from "../syntax-errors.ts"
import { maxModules } from "./limits.ts"
import { type Pom, readPom } from "./pom.ts"
import { admits, isRange } from "./version-range.ts"

export interface PomFiles {
  readonly files: ReadonlyArray<InputFile>
  /** Opens a parent, a module or .mvn/maven.config. */
  readonly open: OpenFile
  /** Whether the user has left the file out. */
  readonly isExcluded: (path: string) => boolean
  /** Where relative paths start. */
  readonly base: string
}

export interface OwnPom {
  readonly path: string
  readonly bytes: Uint8Array
  /** A failure goes on from the file's name. */
  readonly pom: Result.Result<Pom, string>
  /** The file that its `relativePath` leads to, if that is the parent that it names. */
  parent?: OwnPom
  /** By the name that the POM or any of its profiles gives them. */
  readonly modules: Map<string, OwnPom>
}

const isParent = (wanted: NonNullable<Pom["parent"]>, { group, artifact, version }: Pom): boolean => {
  const { version: asked = version } = wanted
  // Maven 4 takes from the file what `<parent>` leaves out, and a property may stand for either version.
  const versionFits =
    asked === version ||
    `${asked}${version}`.includes("${") ||
    (isRange(asked ?? "") && admits(asked ?? "", version ?? ""))
  return (wanted.group ?? group) === group && (wanted.artifact ?? artifact) === artifact && versionFits
}

/**
 * Reads the given POMs, and all that they lead to as parents and modules. `scanned` are the given ones and their
 * modules. The others only lend them versions and dependencies, as when one module of a build is scanned.
 */
export const loadOwnPoms = Effect.fnUntraced(function* ({ files, open, isExcluded, base }: PomFiles) {
  const all = new Map<string, OwnPom>()
  const add = ({ path, bytes }: InputFile): OwnPom => {
    const pom = Result.try({
      try: () => readPom(bytes, path),
      catch: (error) => `cannot be parsed (${messageOf(error)})`,
    })
    const own = { path, bytes, pom, modules: new Map() }
    all.set(posix.resolve(base, path), own)
    return own
  }
  const follow = Effect.fnUntraced(function* (from: string, written: string) {
    const target = posix.join(posix.dirname(from), written.replaceAll("\\", "/"))
    const path = /\.(xml|pom)$/i.test(target) ? target : posix.join(target, "pom.xml")
    const known = all.get(posix.resolve(base, path))
    if (known !== undefined || all.size >= files.length + maxModules) return known
    const bytes = yield* Effect.orElseSucceed(open(path), () => undefined)
    return bytes && add({ path, bytes })
  })

  const scanned = new Set(files.map(add))
  for (const own of all.values()) {
    if (Result.isFailure(own.pom)) continue
    const { parent, modules, profiles } = own.pom.success
    const beside = parent?.relativePath ? yield* follow(own.path, parent.relativePath) : undefined
    if (parent && beside && Result.isSuccess(beside.pom) && isParent(parent, beside.pom.success)) own.parent = beside
    // The POM that lists it as a module need not be its parent.
    yield* follow(own.path, "..")
    for (const name of new Set([...modules, ...profiles.flatMap((profile) => profile.modules)])) {
      const module = yield* follow(own.path, name)
      if (module !== undefined) own.modules.set(name, module)
    }
  }
  for (const { modules } of scanned)
    for (const module of modules.values()) if (!isExcluded(module.path)) scanned.add(module)
  return { all: [...all.values()], scanned }
})

/** For each POM, those that are built together with it: all that `<modules>` connects. */
export const reactorsOf = (all: ReadonlyArray<OwnPom>): ReadonlyMap<OwnPom, ReadonlySet<OwnPom>> => {
  const neighbours = new Map(all.map((own) => [own, [...own.modules.values()]]))
  for (const own of all) for (const module of own.modules.values()) neighbours.get(module)?.push(own)
  const reactors = new Map<OwnPom, ReadonlySet<OwnPom>>()
  for (const start of all) {
    if (reactors.has(start)) continue
    const reactor = new Set([start])
    for (const member of reactor) {
      reactors.set(member, reactor)
      for (const next of neighbours.get(member) ?? []) reactor.add(next)
    }
  }
  return reactors
}
