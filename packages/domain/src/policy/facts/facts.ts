import { Schema } from "effect"
import { type MalwareFacts, mayBeMalware } from "../../intel/malware/malware-facts.ts"
import type { Finding } from "../../packages/advisories/finding.ts"
import type { Ecosystem, PackageRef } from "../../packages/ecosystem.ts"
import type { LicenseCategory } from "../../packages/registry/license-category.ts"
import type { Gap } from "../gaps/gaps.ts"

export const TargetKind = Schema.Literals(["package", "agent_skill", "openvsx"])
export type TargetKind = typeof TargetKind.Type

/** What a caller asks about. */
export interface PackageRequest extends PackageRef {
  readonly target_kind?: TargetKind | null | undefined
  /** The version is a range or a placeholder, so only advisories that cover all versions match. */
  readonly unpinned?: boolean | null | undefined
  /** The registry that the caller's settings name for the package, when that is not the public one. */
  readonly registry?: string | null | undefined
  /** Every path from the project to the release is for development. */
  readonly dev?: boolean | null | undefined
  /** The project itself asks for the package. */
  readonly direct?: boolean | null | undefined
}

/** What is known about one release. An absent optional fact is unknown, which is not the same as false. */
export interface PackageFacts {
  readonly targetKind: TargetKind
  /** Canonical when Glacis knows the ecosystem, else as given, in lower case. */
  readonly ecosystem: string
  readonly knownEcosystem: Ecosystem | undefined
  /** Normalised. */
  readonly name: string
  readonly version: string
  readonly findings: ReadonlyArray<Finding>
  /** No record is no verdict. */
  readonly malware: MalwareFacts | null
  /** The package has a private name, so a feed's report of malware may be about a public one of that name. */
  readonly mayHaveNamesake?: boolean | undefined
  /**
   * The id of a malware report that is certainly about the public package of the same name. It is not among the
   * findings.
   */
  readonly namesakeReport?: string | undefined
  /** Why no real data covers the package, if none does. */
  readonly unchecked: string | null
  /** What the feeds lack for this release, whatever the rules ask. */
  readonly gaps?: ReadonlyArray<Gap> | undefined
  /** KEV is missing or stale. That is a gap once a rule needs it. */
  readonly kevGap?: Gap | undefined
  /** The age of the advisories, while they are stale. */
  readonly staleForHours?: number | undefined
  /** Whether a catalogue of exploited CVEs is loaded. Without it "not exploited" would be a guess. */
  readonly exploitationKnown: boolean
  /** Null when no release of the package was ever reported as malware. */
  readonly daysSinceCompromise?: number | null | undefined
  /** By the registry's date. Null when age does not apply, since no registry can be asked about the release. */
  readonly ageHours?: number | null | undefined
  /** The release is known to be at least this old. That can prove it old enough, and never too young. */
  readonly minAgeHours?: number | undefined
  /** Why a fact is missing that the release's registry should give, if one is. */
  readonly registryGap?: string | undefined
  readonly psOssScore?: number | undefined
  readonly licenseCategory?: LicenseCategory | undefined
  readonly hasInstallScript?: boolean | undefined
  readonly typosquat?: boolean | undefined
  /** The popular name behind `typosquat`. */
  readonly imitates?: string | null | undefined
  /** The release's place in a project. An install has no project, so both are unknown there. */
  readonly dev?: boolean | undefined
  readonly direct?: boolean | undefined
}

/** The release is malware, is suspected of it, or has a malware report that may cover it. */
export const isSuspected = (facts: PackageFacts): boolean =>
  (facts.malware !== null && facts.malware.verdict !== "CLEAN") || mayBeMalware(facts)
