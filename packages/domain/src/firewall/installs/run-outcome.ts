import type { Dependency } from "@glacis/adapters-upstream/firewall/proxy/dependencies"
import { Effect } from "effect"
import type { PackageKey } from "../../packages/ecosystem.ts"
import type { Listing } from "../../packages/registry/registry.ts"
import { bestFirst } from "../proxy/select.ts"
import type { FileVerdict, VerdictQuery } from "../proxy/verdicts.ts"
import type { Incident } from "../proxy/wording.ts"
import { pickFrom, walkDependencies } from "./dependency-walk.ts"

/** A listing leaves out every refused version that a package ever had. Only one that the tool would have taken is news. */

const idOf = ({ ecosystem, name }: PackageKey): string => `${ecosystem} ${name}`

/** What the proxy saw of a run. */
export class Hearing {
  readonly incidents: Array<Incident> = []
  /** The listings that the tool asked for. */
  readonly listings = new Map<string, VerdictQuery>()

  noteListing(query: VerdictQuery): void {
    const known = this.listings.get(idOf(query))
    if (query.offers.length > (known?.offers.length ?? 0)) this.listings.set(idOf(query), query)
  }
}

const verdictsOf = (incident: Incident): ReadonlyArray<FileVerdict> => [incident, ...incident.others]

const about = (incident: Incident, version: string | undefined, kind: Incident["kind"]): ReadonlyArray<Incident> => {
  const verdict = verdictsOf(incident).find((each) => each.version === version)
  const { ecosystem, name, scope } = incident
  return verdict === undefined ? [] : [{ ...verdict, ecosystem, name, scope, kind, others: [] }]
}

const suspectsOfOnePackage = 3

/** Follows the requested ranges through the listings that the tool asked for, with and without what they left out. */
export const changedOutcomes = Effect.fnUntraced(function* (
  { incidents, listings }: Hearing,
  requested: ReadonlyArray<Dependency>,
  failed: boolean,
) {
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
    return query !== undefined && (wanted.ecosystem === "npm" || query.registry === undefined)
  }
  const pinned = new Set(requested.filter(({ range }) => range.startsWith("==")).map(idOf))
  const steps = yield* walkDependencies(requested.filter(wasAsked), {
    follows: (wanted) => wasAsked(wanted) && !pinned.has(idOf(wanted)),
    pick: (listing, wanted) => pickFrom(shown(listing, wanted), wanted),
  })
  const changed = steps.flatMap(({ wanted, listing, version }) => {
    const incident = withheld.get(idOf(wanted))
    const isCause = failed && version === undefined && !wanted.optional
    return incident && listing ? about(incident, pickFrom(listing, wanted), isCause ? "refused" : "withheld") : []
  })

  // Where no range is known, the newest version stands in. After a failure without a cause, any may be the cause.
  const reached = new Set(steps.map(({ wanted }) => idOf(wanted)))
  const lacksCause = failed && ![...told, ...changed].some(({ kind }) => kind === "refused")
  const guessed = [...withheld].flatMap(([id, incident]) => {
    if (reached.has(id)) return []
    const newest = bestFirst(incident.ecosystem === "npm" ? "npm" : "PyPI", listings.get(id)?.offers ?? []).slice(0, 1)
    const suspects = lacksCause ? verdictsOf(incident).slice(0, suspectsOfOnePackage) : newest
    return suspects.flatMap(({ version }) => about(incident, version, "withheld"))
  })
  return [...changed, ...guessed, ...told]
})
