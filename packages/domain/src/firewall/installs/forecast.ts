import { Array as Arrays, Effect } from "effect"
import type { Inventory } from "../../inventory/inventory.ts"
import { conventions, normaliseName } from "../../packages/ecosystem.ts"
import { isExactVersion } from "../../packages/versions/version.ts"
import { isProxied } from "../proxy/ecosystems.ts"
import { PackageIndexes } from "../proxy/package-index.ts"
import { walkDependencies } from "./dependency-walk.ts"
import type { Expansion } from "./expansion.ts"
import { type IndexesFor, withHomes } from "./homes.ts"
import type { Install } from "./install.ts"
import { installerHabits } from "./installer-habits.ts"
import { type DownloadVerifier, findDiscrepancies } from "./locked-downloads.ts"
import { type Dependency, Resolver } from "./resolver.ts"

/** The registries that the settings around a project name. */
export interface ProjectRegistries {
  /** Each ecosystem's default registry, and those of npm's scopes. */
  readonly main: PackageIndexes["Service"]
  readonly indexesFor: IndexesFor
  /** Whether any name of this ecosystem may come from another registry than the default one. */
  readonly hasSeveral: (ecosystem: string) => boolean
}

/** What a command is expected to install, and how far that can be relied on. */
export interface InstallForecast extends Pick<Inventory, "packages" | "unchecked"> {
  /** Why it may install what is not listed. */
  readonly doubts: ReadonlyArray<string>
  /** Locked entries whose hash is not the registry's. */
  readonly tampered: ReadonlyArray<string>
  /** Glacis worked out which versions the tool will pick, and the tool may pick others. */
  readonly isEstimate: boolean
  readonly doesMore: boolean
}

type Named = Pick<Extract<Install, { kind: "package" }>, "ecosystem" | "name" | "range" | "extras">

const pinOf = (resolver: Resolver["Service"], { ecosystem, range }: Named): string | undefined => {
  if (isProxied(ecosystem)) return resolver.pinned({ ecosystem, range })
  return /^v?\d+\.\d[\w.+-]*$/.test(range) && isExactVersion(conventions[ecosystem].versions, range) ? range : undefined
}

/** Without a version it is judged all the same: a report may cover every version. */
const toRequest = (named: Named, version: string | undefined, parent?: string): Inventory["packages"][number] => ({
  ecosystem: named.ecosystem,
  name: named.name,
  version: version ?? "",
  files: [],
  ...(version === undefined && { unpinned: true }),
  ...(parent !== undefined && { notes: [`needed by ${parent}`] }),
})

const mayBuildFromSource = ({ ecosystem }: { readonly ecosystem: string }): boolean =>
  !isProxied(ecosystem) || installerHabits[ecosystem].buildsFromSource

/** Stands for a registry that only the command knows, so that whoever judges its packages asks no other about them. */
const unknownRegistry = "https://registry.invalid"

/** Works out what the named packages bring with them, from the registries that the installer is about to ask. */
export const forecastInstalls = Effect.fnUntraced(function* (
  expansion: Expansion,
  { main, indexesFor, hasSeveral }: ProjectRegistries,
): Effect.fn.Return<InstallForecast, never, Resolver | DownloadVerifier> {
  const resolver = yield* Resolver
  const doubts = expansion.open.filter((each) => each.kind === "doubt")
  const named = expansion.open.filter((each) => each.kind === "package")
  const namesRegistry = doubts.some(({ elsewhere }) => elsewhere)
  // A name that may be another registry's is not asked of this one.
  const isElsewhere = (ecosystem: string): boolean => namesRegistry || hasSeveral(ecosystem)
  const toRoot = ({ ecosystem, name, range, extras }: Named): ReadonlyArray<Dependency> =>
    isProxied(ecosystem) && !isElsewhere(ecosystem)
      ? [{ ecosystem, name: normaliseName(ecosystem, name), range, extras }]
      : []
  const [roots, unwalked] = [named.flatMap(toRoot), named.filter((each) => toRoot(each).length === 0)]

  // Where there is one version of each package, a pin settles it. Elsewhere a locked version that fits is reused.
  const follows = (wanted: Dependency): boolean =>
    installerHabits[wanted.ecosystem].oneVersionPerPackage
      ? wanted.extras !== undefined ||
        !roots.some((root) => root.name === wanted.name && resolver.pinned(root) !== undefined)
      : !expansion.packages.some(({ name, version }) => name === wanted.name && resolver.fits(version, wanted))
  const steps = yield* Effect.provideService(walkDependencies(roots, { follows }), PackageIndexes, main)
  const downloads = expansion.downloads.filter(({ ecosystem }) => !isElsewhere(ecosystem))
  const discrepancies = yield* findDiscrepancies(downloads, () => [main])

  const requests = [
    ...expansion.packages,
    ...doubts.flatMap(({ release }) => (release ? [{ ...release, files: [] }] : [])),
    ...unwalked.map((each) => toRequest(each, pinOf(resolver, each))),
    ...steps.flatMap(({ wanted, version, parent, doubt }) =>
      version === undefined && doubt === undefined
        ? []
        : [toRequest(wanted, version ?? resolver.pinned(wanted), parent)],
    ),
  ]
  const groups = Object.values(Arrays.groupBy(requests, (each) => `${each.ecosystem} ${each.name} ${each.version}`))
  const distinct = groups.map(([first]) => first)
  const unverified = [...new Set(expansion.downloads.map(({ ecosystem }) => ecosystem))].filter(isElsewhere)
  return {
    packages: namesRegistry
      ? distinct.map((each) => ({ ...each, registry: unknownRegistry }))
      : yield* withHomes(distinct, indexesFor),
    unchecked: expansion.unchecked,
    doubts: [
      ...doubts.map(({ reason }) => reason),
      ...unwalked.map(({ name }) => `what ${name} depends on is not judged`),
      ...unverified.map(
        (ecosystem) => `the lockfile's hashes are not checked, since ${ecosystem} has several registries here`,
      ),
      ...steps.flatMap(({ doubt }) => doubt ?? []),
      ...discrepancies.flatMap(({ differs, reason }) => (differs ? [] : [reason])),
    ],
    tampered: discrepancies.flatMap(({ differs, reason }) => (differs ? [reason] : [])),
    isEstimate:
      requests.some(mayBuildFromSource) ||
      steps.some(({ wanted, parent }) => parent !== undefined || resolver.pinned(wanted) === undefined),
    doesMore: expansion.needsPrompt,
  }
})

/** The forecast of a whole command line. Undefined when it installs nothing, and so is not Glacis's to answer. */
export const joinForecasts = (
  parts: ReadonlyArray<InstallForecast>,
  doesMore: boolean,
): InstallForecast | undefined => {
  const whole: InstallForecast = {
    packages: parts.flatMap(({ packages }) => packages),
    unchecked: parts.flatMap(({ unchecked }) => unchecked),
    doubts: parts.flatMap(({ doubts }) => doubts),
    tampered: parts.flatMap(({ tampered }) => tampered),
    isEstimate: parts.some(({ isEstimate }) => isEstimate),
    doesMore: doesMore || parts.some((part) => part.doesMore),
  }
  return whole.packages.length + whole.unchecked.length + whole.doubts.length === 0 ? undefined : whole
}
