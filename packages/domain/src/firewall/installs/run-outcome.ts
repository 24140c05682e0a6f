import { Effect } from "effect"
import type { PackageKey } from "../../packages/ecosystem.ts"
import type { Listing } from "../../packages/registry/registry.ts"
import type { PackageRequest } from "../../policy/facts/facts.ts"
import { isProxied } from "../proxy/ecosystems.ts"
import type { Enforcement } from "../proxy/enforcement.ts"
import { bestFirst } from "../proxy/select.ts"
import type { FileVerdict, VerdictQuery } from "../proxy/verdicts.ts"
import type { Incident } from "../proxy/wording.ts"
import { walkDependencies } from "./dependency-walk.ts"
import { installerHabits } from "./installer-habits.ts"
import { type Dependency, Resolver } from "./resolver.ts"

/** A listing leaves out every refused version that a package ever had. Only one that the tool would have taken is reported. */

const idOf = ({ ecosystem, name }: PackageKey): string => `${ecosystem} ${name}`

/** What the proxy saw of a run. */
export class RunRecord {
  readonly incidents: Array<Incident> = []
  /** The listings that the tool asked for. */
  readonly listings = new Map<string, VerdictQuery>()
  readonly caveats = new Set<string>()

  /** The same enforcement, with all that passes through it noted here. */
  watching({ verdictSource, failOpen }: Enforcement): Enforcement {
    const noteListing = (query: VerdictQuery): void => {
      const known = this.listings.get(idOf(query))
      if (query.offers.length > (known?.offers.length ?? 0)) this.listings.set(idOf(query), query)
    }
    return {
      verdictSource: {
        ...verdictSource,
        screen: (query) => Effect.tap(verdictSource.screen(query), () => Effect.sync(() => noteListing(query))),
      },
      failOpen,
      onIncident: (incident) => this.incidents.push(incident),
      onCaveat: (caveat) => this.caveats.add(caveat),
    }
  }
}

export interface FinishedRun {
  /** By the command and the project's manifests. */
  readonly requested: ReadonlyArray<Dependency>
  readonly locked: ReadonlyArray<PackageRequest>
  readonly failed: boolean
}

/** Where a package has one version, the locked one is what the tool asks for. */
const asPin = ({ ecosystem, name, version }: PackageRequest): ReadonlyArray<Dependency> =>
  isProxied(ecosystem) && installerHabits[ecosystem].oneVersionPerPackage
    ? [{ ecosystem, name, range: installerHabits[ecosystem].exactRange(version) }]
    : []

const verdictsOf = (incident: Incident): ReadonlyArray<FileVerdict> => [incident, ...incident.others]

const about = (incident: Incident, version: string | undefined, kind: Incident["kind"]): ReadonlyArray<Incident> => {
  const verdict = verdictsOf(incident).find((each) => each.version === version)
  const { ecosystem, name, scope } = incident
  return verdict === undefined ? [] : [{ ...verdict, ecosystem, name, scope, kind, others: [] }]
}

const suspectsOfOnePackage = 3

/** Follows the requested ranges through the listings that the tool asked for, with and without what they left out. */
export const changedOutcomes = Effect.fnUntraced(function* (
  { incidents, listings }: RunRecord,
  { requested, locked, failed }: FinishedRun,
) {
  const resolver = yield* Resolver
  const withheld = new Map(incidents.flatMap((each) => (each.kind === "withheld" ? [[idOf(each), each] as const] : [])))
  const told = incidents.filter(({ kind }) => kind !== "withheld")
  if (withheld.size === 0) return told

  const shown = (listing: Listing, wanted: Dependency): Listing => {
    const incident = withheld.get(idOf(wanted))
    const hidden = new Set(incident && verdictsOf(incident).map(({ version }) => version))
    return { ...listing, releases: listing.releases.filter(({ version }) => !hidden.has(version)) }
  }
  // A name from an extra index is not asked of the default one.
  const wasAsked = (wanted: Dependency): boolean => {
    const query = listings.get(idOf(wanted))
    return query !== undefined && (!installerHabits[wanted.ecosystem].hasExtraIndexes || query.registry === undefined)
  }
  const roots = [...requested, ...locked.flatMap(asPin)]
  const isSettled = (root: Dependency): boolean =>
    installerHabits[root.ecosystem].oneVersionPerPackage && resolver.pinned(root) !== undefined
  const pinned = new Set(roots.filter(isSettled).map(idOf))
  const steps = yield* walkDependencies(roots.filter(wasAsked), {
    follows: (wanted) => wasAsked(wanted) && !pinned.has(idOf(wanted)),
    shown,
  })
  const changed = steps.flatMap(({ wanted, listing, version }) => {
    const incident = withheld.get(idOf(wanted))
    const isCause = failed && version === undefined && !wanted.optional
    return incident && listing ? about(incident, resolver.pick(listing, wanted), isCause ? "refused" : "withheld") : []
  })

  // Where no range is known, the newest version stands in. After a failure without a cause, any may be the cause.
  const reached = new Set(steps.map(({ wanted }) => idOf(wanted)))
  const lacksCause = failed && ![...told, ...changed].some(({ kind }) => kind === "refused")
  const guessed = [...withheld].flatMap(([id, incident]) => {
    if (reached.has(id)) return []
    const asked = listings.get(id)
    const newest = asked === undefined ? [] : bestFirst(asked.ecosystem, asked.offers).slice(0, 1)
    const suspects = lacksCause ? verdictsOf(incident).slice(0, suspectsOfOnePackage) : newest
    return suspects.flatMap(({ version }) => about(incident, version, "withheld"))
  })
  return [...changed, ...guessed, ...told]
})
