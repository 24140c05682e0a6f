import { Result } from "effect"
import { findEcosystem, normaliseName, type PackageRef } from "../packages/ecosystem.ts"
import { packageOfPurl, parsePurl } from "../packages/purl.ts"
import { type DependencyGraph, type Location, labelOf } from "./graph/graph.ts"
import { type Path, pathsTo } from "./graph/paths.ts"
import { type Placement, placementsIn } from "./graph/placement.ts"

export interface Wanted {
  readonly ecosystem?: string
  readonly name: string
  /** Blank for every version. */
  readonly version: string
}

/** Reads `NAME`, `NAME@VERSION`, `NAME==VERSION` or a package URL. */
export const parseWanted = (typed: string): Result.Result<Wanted, string> => {
  const text = typed.trim()
  if (/^pkg:/i.test(text)) return Result.map(parsePurl(text), packageOfPurl)
  const [name = "", version = ""] = text.split(/(?<=.)(?:@|==)/, 2)
  return name === "" ? Result.fail("it is blank") : Result.succeed({ name, version })
}

export interface WhyPath {
  /** The project that it starts from, or null where the file names none. */
  readonly project: string | null
  /** From a direct dependency down to the package, as `name@version`. */
  readonly packages: ReadonlyArray<string>
  /** One of its steps is for development alone. */
  readonly dev: boolean
  /** Where the project asks for the first package. */
  readonly location: Location | null
  /** The versions of the package that the step before it accepts. */
  readonly range: string | null
}

/** One release in one file. */
export interface WhyAnswer extends Placement, Omit<PackageRef, "name"> {
  readonly package: string
  readonly file: string
  /** Production first, and then shortest first. Empty where the file does not record who needs the package. */
  readonly paths: ReadonlyArray<WhyPath>
  readonly more_paths: boolean
}

const toWhyPath = (path: Path): WhyPath => {
  const project = path[0]?.component.kind === "project" ? path[0].component : undefined
  const steps = project === undefined ? path : path.slice(1)
  return {
    project: project === undefined ? null : project.name || (project.manifest ?? "the project"),
    packages: steps.map(({ component }) => labelOf(component)),
    dev: steps.some(({ edge }) => edge?.dev === true),
    location: steps[0]?.edge?.location ?? null,
    range: steps.at(-1)?.edge?.range ?? null,
  }
}

/** A release that is installed in several places can be reached twice by the same names. */
const distinct = (paths: ReadonlyArray<WhyPath>): Array<WhyPath> => [
  ...new Map(paths.map((path) => [JSON.stringify(path), path])).values(),
]

/** Yarn lists a patched release twice, so twice as many paths are looked for as are shown. */
const copiesOfAPath = 2

const productionFirst = (a: { readonly dev: boolean | null }, b: { readonly dev: boolean | null }): number =>
  Number(a.dev === true) - Number(b.dev === true)

/** A Maven artifact is found without its group, and a Go module without its host, since that is how people name them. */
const isWanted = (wanted: Wanted, { ecosystem, name, version }: PackageRef): boolean => {
  const known = findEcosystem(ecosystem)
  if (wanted.ecosystem !== undefined && findEcosystem(wanted.ecosystem) !== known) return false
  if (wanted.version !== "" && wanted.version.replace(/^v/, "") !== version.replace(/^v/, "")) return false
  const [own, asked] = [normaliseName(known, name).toLowerCase(), normaliseName(known, wanted.name).toLowerCase()]
  return (
    own === asked || (known === "Maven" && own.endsWith(`:${asked}`)) || (known === "Go" && own.endsWith(`/${asked}`))
  )
}

/** Each release that fits, with at most `mostPaths` of the paths to it. */
export const whyIn = (
  graphs: ReadonlyArray<DependencyGraph>,
  wanted: Wanted,
  mostPaths: number,
): ReadonlyArray<WhyAnswer> =>
  graphs
    .flatMap((graph) => {
      const found = graph.components.flatMap(({ kind, ecosystem = "", name, version = "" }) =>
        kind !== "project" && isWanted(wanted, { ecosystem, name, version }) ? [{ ecosystem, name, version }] : [],
      )
      if (found.length === 0) return []
      const placementOf = placementsIn([graph])
      return [...new Map(found.map((release) => [labelOf(release), release]))].map(([label, release]) => {
        const { paths, hasMore } = pathsTo(
          graph,
          (each) => each.kind !== "project" && labelOf(each) === label,
          copiesOfAPath * mostPaths,
        )
        const shown = distinct(paths.filter((path) => path.length > 1).map(toWhyPath))
        return {
          ecosystem: release.ecosystem,
          package: release.name,
          version: release.version,
          file: graph.file,
          ...placementOf(release, [graph.file]),
          paths: shown.slice(0, mostPaths).sort(productionFirst),
          more_paths: hasMore || shown.length > mostPaths,
        }
      })
    })
    .sort(productionFirst)
