import { Effect } from "effect"
import { AdvisoryLookup } from "../../packages/advisories/advisory-lookup.ts"
import type { PackageDossier } from "../../packages/advisories/assess.ts"
import { findEcosystem, normaliseName } from "../../packages/ecosystem.ts"
import { acceptedOf } from "../../policy/acceptance.ts"
import type { Accepted } from "../../policy/cascade.ts"
import type { EntryDraft } from "./entry.ts"

/**
 * What an allow accepts. An imported allow accepts only what was known when it was first written, so that an import
 * does not widen it.
 */
const acceptedBy = ({ version, firstWritten }: EntryDraft, dossier: PackageDossier | undefined): Accepted => {
  const known = acceptedOf(dossier, version)
  if (firstWritten === undefined || dossier === undefined) return known
  const isLater = (date: string | null | undefined): boolean => Date.parse(date ?? "") > firstWritten
  const earlier = dossier.advisories.filter(({ published }) => !isLater(published))
  const ids = new Set(earlier.flatMap(({ id, aliases }) => [id, ...aliases]))
  return {
    findings: known.findings.filter((id) => ids.has(id)),
    exploited: known.exploited.filter((id) => !isLater(dossier.signals.get(id)?.exploitedSince)),
  }
}

/** Gives each allow the findings and the exploitation that it accepts. */
export const withAcceptance = Effect.fnUntraced(function* (drafts: ReadonlyArray<EntryDraft>) {
  const advisoryLookup = yield* AdvisoryLookup
  const keys = drafts.map(({ verdict, target_kind, ecosystem: spelt, package_name }) => {
    const ecosystem = verdict === "allow" && target_kind === "package" ? findEcosystem(spelt ?? "") : undefined
    return { ecosystem, name: normaliseName(ecosystem, package_name) }
  })
  const dossiers = yield* advisoryLookup.dossiers(keys)
  return drafts.map(
    (draft, index): EntryDraft =>
      draft.verdict === "allow" ? { ...draft, accepted: acceptedBy(draft, dossiers[index]) } : draft,
  )
})
