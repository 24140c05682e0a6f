import { repositoryPath } from "@glacis/domain/packages/ecosystem"
import { lineFinder } from "../positions/position.ts"
import { inSemverRange, type ManifestKind, run } from "./manifest.ts"

export const swiftLockCommand = "swift package resolve"

export interface SwiftDependency {
  readonly name: string
  /** In npm's notation, where the manifest gives one of the usual kinds. */
  readonly range: string | undefined
  readonly line: number
}

const declaration = /\.package\(\s*(?:name:\s*"[^"\n]*",\s*)?url:\s*"([^"\n]{1,500})"\s*,?([^\n]{0,200})/g

/** A package from a registry, or one whose address is computed. */
const unnamedDeclaration = /\.package\(\s*(?:name:[^,\n]{1,200},\s*)?(?:id:|url:\s*[^"\s])/

const rangeOf = (requirement: string): string | undefined => {
  const [, kind, version] = /^\s*(?:\.upToNextMajor\()?\.?(from|exact)[:(]\s*"(\d+\.\d+\.\d+)"/.exec(requirement) ?? []
  return kind === "from" ? `>=${version}` : version
}

/** The file is Swift, so this finds the dependencies that are written out, and none that it computes. */
export const swiftDependenciesIn = (text: string): ReadonlyArray<SwiftDependency> => {
  const code = text.replace(/(^|[ \t])\/\/.*/gm, "")
  const lineOf = lineFinder(code)
  return [...code.matchAll(declaration)].map(({ 1: url = "", 2: requirement = "", index }) => ({
    name: repositoryPath(url),
    range: rangeOf(requirement),
    line: lineOf(index),
  }))
}

export const packageSwift: ManifestKind = {
  paths: /(^|\/)Package\.swift$/,
  ecosystem: "SwiftURL",
  lockedBy: ["Package.resolved"],
  remedy: run(swiftLockCommand),
  read: (text) => ({
    dependencies: swiftDependenciesIn(text).map(({ name, range }) => ({
      name,
      accepts: range === undefined ? undefined : inSemverRange(range),
      isConditional: /^[ \t]*(#if|if|switch)\b|\/\*/m.test(text) || name.includes("\\("),
    })),
    hasUnnamed: unnamedDeclaration.test(text),
  }),
}
