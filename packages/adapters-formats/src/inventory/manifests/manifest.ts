import { conventions, type Ecosystem } from "@glacis/domain/packages/ecosystem"
import { maxVersionLength } from "@glacis/domain/packages/versions/version"
import { Range } from "semver"
import type { Listing, Reader } from "../reader.ts"

export type Accepts = (version: string) => boolean

export interface Dependency {
  readonly name: string
  /** Without it, any version will do. */
  readonly accepts?: Accepts | undefined
  /** In place of `accepts`, where the version may hold variables that another file sets. */
  readonly wanted?: { readonly written: string; readonly read: (expanded: string) => Accepts | undefined }
  /** For some platforms or settings only, so that a whole lockfile may lack it. */
  readonly isConditional?: boolean
  /**
   * The dependency comes from git or a URL, so a lockfile may list it under its real name and only mention this one.
   */
  readonly mayBeRenamed?: boolean
  /** Its version is set centrally, by the nearest catalog entry with this key. */
  readonly catalogKey?: string | undefined
  /** Only the catalog tells which package it is. */
  readonly isAlias?: boolean
}

export interface CatalogEntry extends Dependency {
  readonly catalogKey: string
  /** It holds only for the manifest that has it. */
  readonly isOwn?: boolean
}

export interface Manifest {
  /** The project's own name, by which its workspace's lockfile knows it. */
  readonly name?: string | undefined
  readonly dependencies: ReadonlyArray<Dependency>
  /** It declares more than `dependencies`, in code or in a form that only its own tool can follow. */
  readonly hasUnnamed?: boolean
  /** It declares for the projects below it, which have the lockfiles. */
  readonly isShared?: boolean
  /** Patterns for the folders of its workspace's members. */
  readonly workspaces?: ReadonlyArray<string>
  /** Packages that it replaces, or whose version it dictates, for the whole workspace. */
  readonly overridden?: ReadonlyArray<string>
  /** The versions that it sets for the projects in and below its folder. */
  readonly catalog?: ReadonlyArray<CatalogEntry>
  /** Versions that the manifest requires of packages, if the project uses them at all. */
  readonly pins?: ReadonlyArray<Dependency>
  /** A name that comes twice may have either value. */
  readonly variables?: ReadonlyArray<readonly [name: string, value: string]>
  /** The releases that the file itself tells, with a gap for whatever it does not. */
  readonly listing?: Listing
  readonly remedy?: string | undefined
}

/** A kind of file that declares dependencies and gives no verdicts: a manifest, or a lockfile of a format without a reader. */
export interface ManifestKind {
  readonly paths: RegExp
  readonly ecosystem?: Ecosystem
  /** The formats of the lockfiles that can cover it. An SBOM always can. */
  readonly lockedBy: ReadonlyArray<string>
  /** The path of the same content in a format that Glacis reads. Nothing else covers such a file. */
  readonly twin?: (path: string) => string
  /** The report blames the file's format, which Glacis does not read, and not a missing lockfile. */
  readonly isUnknownFormat?: true
  /** It is a module of a build, and comes with all that it inherits, so the folders above tell nothing of it. */
  readonly isModule?: true
  /** Reads the file when the user names it. */
  readonly reader?: Reader
  /** Reads the packages that it names itself, where no lockfile covers it. What those bring stays a gap. */
  readonly directReader?: Reader
  readonly remedy: string
  /** Throws when the file is broken. */
  readonly read: (text: string) => Manifest
}

export const declaresAny = ({ dependencies, hasUnnamed = false }: Manifest): boolean =>
  dependencies.length > 0 || hasUnnamed

export const declaresIf =
  (sign: RegExp) =>
  (text: string): Manifest => ({ dependencies: [], hasUnnamed: sign.test(text) })

export const run = (command: string): string => `Run \`${command}\` in its folder.`

export const writeSbom = run("npx @cyclonedx/cdxgen -o bom.json")

export const captures = (text: string, pattern: RegExp): ReadonlyArray<string> =>
  [...text.matchAll(pattern)].map(([, captured = ""]) => captured)

export const exactly = (ecosystem: Ecosystem, wanted: string | undefined): Accepts | undefined => {
  const { versions } = conventions[ecosystem]
  if (wanted === undefined || wanted.length > maxVersionLength || !/^\d[\w.+!-]*$/.test(wanted)) return undefined
  return (version) => versions.compare(versions.parse(version), versions.parse(wanted)) === 0
}

/** A tag, or anything else that is no range, accepts every version. */
export const inSemverRange =
  (range: string): Accepts =>
  (version) => {
    // Most ranges start at the locked version, and parsing them all would cost a scan several milliseconds.
    if (range === `^${version}` || range === `~${version}` || range === version) return true
    try {
      return range.length > maxVersionLength || new Range(range, { loose: true, includePrerelease: true }).test(version)
    } catch {
      return true
    }
  }
