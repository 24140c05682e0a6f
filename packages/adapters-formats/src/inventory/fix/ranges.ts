import type { FixableEcosystem, RangeSyntax } from "@glacis/domain/inventory/fix/project"
import { memoised } from "@glacis/domain/kernel/memoised"
import { mavenVersion } from "@glacis/domain/packages/versions/maven"
import { goVersion } from "@glacis/domain/packages/versions/semver"
import * as pep440 from "@renovatebot/pep440"
import { satisfies, validRange } from "semver"
import { admits, isRange } from "../maven/version-range.ts"

/** A plan asks about the same few pairs again in each round. */
const remembered = (fits: RangeSyntax["fits"]): RangeSyntax["fits"] => {
  const answer = memoised(
    200_000,
    ([version, range]: readonly [string, string]) => fits(version, range),
    (pair) => pair.join(" "),
  )
  return (version, range) => answer([version, range])
}

/** Yarn writes `npm:` before a range, and an alias has its package's name there too. */
const npmPrefix = /^npm:(@?[^@]+@)?/

const npm: RangeSyntax = {
  fits: remembered((version, range) => satisfies(version, range.replace(npmPrefix, "").replace(/^latest$/, "*"))),
  raise: (range, version) => {
    const [prefix = ""] = npmPrefix.exec(range) ?? []
    const rest = range.slice(prefix.length).trim()
    if (validRange(rest) === null) return undefined
    const operator = /^(\^|~|>=|=)\s*v?\d\S*$/.exec(rest)?.[1] ?? (/^v?\d+\.\d+\.\d\S*$/.test(rest) ? "" : undefined)
    return prefix + (operator ?? (/^\d+\.\d+(\.[x*])?$/i.test(rest) ? "~" : "^")) + version
  },
}

const withoutBuild = (version: string): string => version.replace(/\+.*/, "")

/** As npm's, but that a bare version means a caret, and commas join. */
const cargo: RangeSyntax = {
  fits: remembered((version, range) =>
    range.split(",").every((part) => satisfies(version, part.trim().replace(/^(?=\d[^*]*$)/, "^"))),
  ),
  raise: (range, version) => (/^\s*(\^|~|=|>=)\s*\d[^,]*$/.exec(range)?.[1] ?? "") + withoutBuild(version),
}

const numbersOf = (version: string): ReadonlyArray<number> =>
  (/^\d+(\.\d+)*/.exec(version)?.[0] ?? "0").split(".").map(Number)

/** The first version after all that share the numbers up to this position. */
const after = (version: string, position: number): string =>
  numbersOf(version)
    .slice(0, position + 1)
    .map((number, index, all) => (index === all.length - 1 ? number + 1 : number))
    .join(".")

/** Poetry's own operators, in PEP 440. */
const toSpecifier = (clause: string): string => {
  const [, operator, version = ""] = /^(\^|~(?!=)|=?)(\d.*)$/.exec(clause) ?? []
  const firstNonZero = numbersOf(version).findIndex((number) => number > 0)
  if (operator === "^") return `>=${version},<${after(version, firstNonZero < 0 ? Infinity : firstNonZero)}`
  if (operator === "~") return `>=${version},<${after(version, 1)}`
  return operator === undefined ? clause : `==${version}`
}

const clausesOf = (range: string): ReadonlyArray<string> =>
  range.match(/[<>=!~^]*\s*[^\s,<>=!~^()][^\s,<>=~^()]*/g)?.map((clause) => clause.replace(/\s/g, "")) ?? []

const fitsClause = (version: string, clause: string): boolean =>
  clause === "*" ||
  (pep440.valid(version) !== null && pep440.satisfies(version, toSpecifier(clause), { prereleases: true }))

const raiseClause = (clause: string, version: string): string => {
  const [, operator = "", old = ""] = /^([<>=!~^]*)(.*)$/s.exec(clause) ?? []
  if (operator.startsWith(">")) return `>=${version}`
  if (operator === "!=" || operator.startsWith("<")) {
    if (fitsClause(version, clause)) return clause
    return operator === "!=" ? "" : `<${after(version, Math.max(0, numbersOf(old).findLastIndex(Boolean)))}`
  }
  // These say how far a version may rise by their count of numbers, which the new version may not share.
  const free = old.endsWith(".*") ? numbersOf(old).length - 1 : operator === "~=" ? numbersOf(old).length - 2 : -1
  const keepsMeaning = free < 0 || (operator === "~=" && numbersOf(old).length === numbersOf(version).length)
  return keepsMeaning ? operator + version : `>=${version},<${after(version, free)}`
}

const python: RangeSyntax = {
  fits: remembered((version, range) =>
    range.split(/\|\|?/).some((part) => clausesOf(part).every((clause) => fitsClause(version, clause))),
  ),
  raise: (range, version) => {
    const clauses = clausesOf(range.split(/\|\|?/).at(-1) ?? "").filter((clause) => clause !== "*")
    const floor = clauses.every((clause) => /^[<!]/.test(clause)) ? [`>=${version}`] : []
    const raised = [...floor, ...clauses.map((clause) => raiseClause(clause, version))]
    const spaced = (clause: string): string => clause.replace(/^[<>=!~^]+/, `$&${/[<>=] /.test(range) ? " " : ""}`)
    return raised
      .filter(Boolean)
      .map(spaced)
      .join(range.includes(", ") ? ", " : ",")
  },
}

/** A module's requirement is a minimum, written here with `>=`. A bare version is what go.mod holds. */
const go: RangeSyntax = {
  fits: (version, range) =>
    range.startsWith(">=")
      ? goVersion.compare(goVersion.parse(version), goVersion.parse(range.slice(2))) >= 0
      : version === range,
  raise: (_, version) => version,
  named: (range) => range.replace(">=", ""),
}

const maven: RangeSyntax = {
  fits: (version, range) =>
    isRange(range)
      ? admits(range, version)
      : mavenVersion.compare(mavenVersion.parse(version), mavenVersion.parse(range)) === 0,
  raise: (_, version) => version,
  named: (range) => (isRange(range) ? undefined : range),
}

export const rangeSyntaxes: Readonly<Record<FixableEcosystem, RangeSyntax>> = {
  npm,
  PyPI: python,
  "crates.io": cargo,
  Go: go,
  Maven: maven,
}
