import { posix } from "node:path"
import { type Ecosystem, findEcosystem, normaliseName } from "@glacis/domain/packages/ecosystem"
import { projectAssets } from "../dotnet/project-assets.reader.ts"
import type { Lockfile } from "../read-lockfile.ts"
import { cyclonedx } from "../sboms/cyclonedx.reader.ts"
import { cyclonedxXml } from "../sboms/cyclonedx-xml.reader.ts"
import { spdx } from "../sboms/spdx.reader.ts"
import { spdxTagValue } from "../sboms/spdx-tag-value.reader.ts"
import { captures } from "./manifest.ts"
import { npmNamesIn } from "./npm.ts"

/** What a lockfile or an SBOM holds of one ecosystem. Names are normalised, and folders absolute. */
export interface Holdings {
  /** Null stands for an entry without a registry's version, which the report lists by itself. */
  readonly versions: ReadonlyMap<string, ReadonlyArray<string | null>>
  /** The projects that it was locked for, beside its own. */
  readonly memberNames: ReadonlySet<string>
  readonly memberFolders: ReadonlySet<string>
  /** Packages that it replaces, or whose version it dictates. */
  readonly overridden: ReadonlySet<string>
}

/** Tools write into these subfolders of the project that a file describes. */
const outputFolder =
  /\/(requirements|target|obj|build\/reports(\/cyclonedx[\w-]*)?|gradle(\/dependency-locks)?|s?boms?)$/i

export const projectFolderOf = (absolutePath: string): string =>
  posix.dirname(absolutePath).replace(outputFolder, "") || "/"

const sbomReaders = [cyclonedx, cyclonedxXml, spdx, spdxTagValue]

export const isSbom = (lockfile: Lockfile): boolean => sbomReaders.some(({ format }) => format === lockfile.format)

export const looksLikeSbom = (path: string): boolean => sbomReaders.some(({ paths }) => paths.test(path))

/** Builds write these files into folders that git ignores. */
export const isWrittenByBuilds = (path: string): boolean => looksLikeSbom(path) || projectAssets.paths.test(path)

const yamlSection = (text: string, key: string): string =>
  text
    .split(/^(?=\S)/m)
    .filter((section) => section.startsWith(`${key}:`))
    .join("")

const overriddenIn = ({ format, text }: Lockfile): ReadonlyArray<string> => {
  if (format === "pnpm-lock.yaml")
    return captures(yamlSection(text, "overrides"), /^ {2}(\S.*?): /gm).flatMap(npmNamesIn)
  if (format !== "composer.lock") return []
  return captures(text, /"(?:replace|provide)":\s*\{([^{}]*)\}/g).flatMap((table) => captures(table, /"([^"]+)":/g))
}

export const holdingsOf = (lockfile: Lockfile, folder: string, ecosystem: Ecosystem): Holdings => {
  const versions = new Map<string, Array<string | null>>()
  const locals: Array<string> = []
  for (const entry of lockfile.entries) {
    if (entry.kind === "local") locals.push(entry.name)
    if (entry.kind !== "local" && entry.kind !== "unchecked" && entry.kind !== "package") continue
    if (entry.kind === "package" && findEcosystem(entry.ecosystem) !== ecosystem) continue
    const name = normaliseName(ecosystem, entry.name)
    const known = versions.get(name) ?? []
    known.push(entry.kind === "package" ? entry.version : null)
    versions.set(name, known)
  }
  // pnpm also links to projects that it has not locked, so only its importers are members.
  const isPnpm = lockfile.format === "pnpm-lock.yaml"
  const folders = isPnpm ? captures(yamlSection(lockfile.text, "importers"), /^ {2}["']?([^\s"'][^"':\n]*)/gm) : locals
  const normalised = (names: ReadonlyArray<string>) => new Set(names.map((name) => normaliseName(ecosystem, name)))
  return {
    versions,
    memberNames: normalised(isPnpm ? [] : locals),
    memberFolders: new Set(folders.map((path) => posix.resolve(folder, path.replace(/^file:|\[[\w,-]*\]$/g, "")))),
    overridden: normalised(overriddenIn(lockfile)),
  }
}
