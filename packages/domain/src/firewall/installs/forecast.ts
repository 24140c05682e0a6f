import type { Expansion } from "@glacis/adapters-installers/project/expand-installs"
import { projectFoldersOf } from "@glacis/adapters-installers/project/project-folders"
import type { Dependency } from "@glacis/adapters-upstream/firewall/proxy/dependencies"
import { fitsNpmRange, resolvers } from "@glacis/adapters-upstream/packages/resolve-range"
import { localProxy } from "@glacis/library/firewall/local-proxy"
import type { Settings } from "@glacis/library/settings/settings"
import { Array as Arrays, Effect } from "effect"
import type { Inventory } from "../../inventory/inventory.ts"
import { conventions, normaliseName } from "../../packages/ecosystem.ts"
import { isExactVersion } from "../../packages/versions/version.ts"
import { pickFrom, walkDependencies } from "./dependency-walk.ts"
import { type MountsFor, withHomes } from "./homes.ts"
import { findDiscrepancies } from "./locked-downloads.ts"

type Named = Pick<Extract<Expansion["open"][number], { kind: "package" }>, "ecosystem" | "name" | "range" | "extras">

const pinOf = ({ ecosystem, range }: Named): string | undefined => {
  if (ecosystem === "npm" || ecosystem === "PyPI") return resolvers[ecosystem].pinned(range)
  return /^v?\d+\.\d[\w.+-]*$/.test(range) && isExactVersion(conventions[ecosystem].versions, range) ? range : undefined
}

/** Without a version it is judged all the same: a report may cover every version. */
const toRequest = (named: Named, version = pinOf(named), parent?: string): Inventory["packages"][number] => ({
  ecosystem: named.ecosystem,
  name: named.name,
  version: version ?? "",
  files: [],
  ...(version === undefined && { unpinned: true }),
  ...(parent !== undefined && { notes: [`needed by ${parent}`] }),
})

/** Stands for a registry that only the command knows, so that whoever judges its packages asks no other about them. */
const unknownRegistry = "https://registry.invalid"

/** Works out what the named packages bring with them, from the registries that the installer is about to ask. */
export const resolveAll = Effect.fnUntraced(function* (expansion: Expansion, folder: string, settings: Settings) {
  const surroundings = { environment: process.env, tool: "other", projectFolders: projectFoldersOf(folder) } as const
  const proxy = yield* localProxy(settings, surroundings, ["npm", "PyPI"])
  const doubts = expansion.open.filter((each) => each.kind === "doubt")
  const named = expansion.open.filter((each) => each.kind === "package")
  const namesRegistry = doubts.some(({ elsewhere }) => elsewhere)
  const mountsFor: MountsFor = ({ ecosystem, name }) =>
    ecosystem === "npm" || namesRegistry ? [proxy.main] : proxy.indexesFor(name)
  // A name that may be another registry's is not asked of this one.
  const isElsewhere = (ecosystem: string): boolean =>
    namesRegistry ||
    proxy.further.some((each) => each.ecosystem === ecosystem && each.scope === undefined && !proxy.isDefault(each))
  const toRoot = ({ ecosystem, name, range, extras }: Named): ReadonlyArray<Dependency> =>
    (ecosystem === "npm" || ecosystem === "PyPI") && !isElsewhere(ecosystem)
      ? [{ ecosystem, name: normaliseName(ecosystem, name), range, extras }]
      : []
  const [roots, unwalked] = [named.flatMap(toRoot), named.filter((each) => toRoot(each).length === 0)]

  // Python installs one version of each package, and npm reuses one that fits.
  const follows = ({ ecosystem, name, range, extras }: Dependency): boolean =>
    ecosystem === "npm"
      ? !expansion.packages.some((locked) => locked.name === name && fitsNpmRange(locked.version, range))
      : extras !== undefined || !roots.some((root) => root.name === name && pinOf(root) !== undefined)
  const steps = yield* Effect.provideContext(walkDependencies(roots, { follows, pick: pickFrom }), proxy.main.services)
  const downloads = expansion.downloads.filter(({ ecosystem }) => !isElsewhere(ecosystem))
  const discrepancies = yield* findDiscrepancies(downloads, () => [proxy.main])

  const requests = [
    ...expansion.packages,
    ...doubts.flatMap(({ release }) => (release ? [{ ...release, files: [] }] : [])),
    ...unwalked.map((each) => toRequest(each)),
    ...steps.flatMap(({ wanted, version, parent, doubt }) =>
      version === undefined && doubt === undefined ? [] : [toRequest(wanted, version, parent)],
    ),
  ]
  const unverified = [...new Set(expansion.downloads.map(({ ecosystem }) => ecosystem))].filter(isElsewhere)
  const distinct = Object.values(Arrays.groupBy(requests, (each) => `${each.ecosystem} ${each.name} ${each.version}`))
  const housed = yield* withHomes(
    distinct.map(([first]) => first),
    mountsFor,
  )
  return {
    packages: housed.map((each) => (namesRegistry ? { ...each, registry: unknownRegistry } : each)),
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
    // Any other ecosystem may build from source, with tools that no lockfile names.
    isForecast:
      requests.some(({ ecosystem }) => ecosystem !== "npm") ||
      steps.some(({ wanted, parent }) => parent !== undefined || pinOf(wanted) === undefined),
    needsPrompt: expansion.needsPrompt,
  }
}, Effect.scoped)
